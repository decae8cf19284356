#include "learner/method/model.h"

#include "learner/store/journal.h"

#include <math.h>

/* Roughly how many recent cases each record of right guesses reflects. */
#define FOLDER_MEMORY 20
#define MAILBOX_MEMORY 100
#define HABIT_MEMORY 200
#define SURPRISE_MEMORY 100
#define NEGLECT_MEMORY 200

/* A habit starts as if it had been right 19 times in 20. */
#define HABIT_PRIOR_RIGHT 19
#define HABIT_PRIOR_TRIED 20

/* Neglect is the share of mail that belongs in a folder but that the user leaves in the inbox. It
 * is measured on guesses of at least SURE, less the share of those that are simply wrong, and
 * starts as if 3 in 10 had been left. The ceiling keeps a model that has gone wrong from taking all
 * its mistakes for neglect. */
#define SURE 0.9
#define SURE_BUT_WRONG 0.03
#define NEGLECT_PRIOR_LEFT 3
#define NEGLECT_PRIOR_TRIED 10
#define NEGLECT_MOST 0.4

/* The more mail a user neglects, the less any message in their inbox proves, also one for which the
 * model sees no folder. It counts for less by this many times the rate. */
#define NEGLECT_DISTRUST 1.6

/* The confidence's weights are fitted on tidy mailboxes. Refitted on ones where this share of the
 * mail or more is neglected, two differ by these factors: right guesses look weaker there, so the
 * bias doubts less, and it tells more that the sender's recent mail went elsewhere. */
#define UNTIDY_RATE 0.25
#define UNTIDY_BIAS 0.927
#define UNTIDY_SENDER_DISAGREES 1.7

/* Mail that we filed, and that the user read and left, may be a mistake that they did not mind. */
#define FILED_WEIGHT 0.9

/* The model is not ready until two folders each have this many examples. */
#define LEAST_IN_FOLDER 3

/* One or two examples do not show what a folder is for, however alike this message is. */
#define UNPROVEN_CONFIDENCE_MOST 0.7

/* The most confidence in a guess that nothing in the message supports. It is below every threshold
 * that a user can choose. */
#define UNSUPPORTED_CONFIDENCE_MOST 0.49

/* Raise it when a derived record changes its meaning or the order of its fields. */
#define LAYOUT_VERSION 4

static guint64 layout(void)
{
    static const guint32 facts[] = {
        LAYOUT_VERSION,       WF_FEATURES_VERSION, sizeof(WfModelState),  sizeof(WfFolderState),
        sizeof(WfLessonHead), sizeof(WfCell),      sizeof(WfFilingEntry), sizeof(WfRecord),
    };
    return wf_hash(0, facts, sizeof facts);
}

static void save_layout(WfTxn *txn, guint64 number)
{
    wf_txn_put(txn, WF_TABLE_MODEL, wf_slice_text("layout"), WF_SLICE(number));
}

static void clear_derived(WfTxn *txn)
{
    for (int table = 'a'; table <= 'z'; table++)
        wf_txn_clear(txn, table);
}

/* Another version's records are never read. Whoever takes a snapshot learns the examples again
 * (core/snapshot.c). */
static gboolean drop_if_outdated(WfTxn *txn)
{
    WfSlice value;
    guint64 stored = 0;
    if (!wf_txn_get(txn, WF_TABLE_MODEL, wf_slice_text("layout"), &value) ||
        !wf_txn_unpack(txn, value, &stored, sizeof stored) || stored == layout())
        return FALSE;
    clear_derived(txn);
    wf_journal_drop_models(txn);
    save_layout(txn, stored);
    return TRUE;
}

static void use_method(WfModel *model, const WfMethod *method)
{
    g_clear_pointer(&model->rulebook, wf_rulebook_free);
    model->method = method;
    if (method->load)
        method->load(model);
}

static const WfMethod *stored_method(WfTxn *txn)
{
    WfSlice value;
    if (!wf_txn_get(txn, WF_TABLE_MODEL, wf_slice_text("method"), &value))
        return &wf_method_linear;
    g_autofree char *name = g_strndup(value.data, value.size);
    const WfMethod *method = wf_method_find(name, NULL);
    if (!method)
        wf_txn_damaged(txn, "the model's method");
    return method ? method : &wf_method_linear;
}

WfModel *wf_model_load(WfTxn *txn)
{
    WfModel *model = g_new0(WfModel, 1);
    model->txn = txn;
    model->outdated = drop_if_outdated(txn);
    model->folders = g_array_new(FALSE, TRUE, sizeof(WfFolderState));
    model->weights = wf_weights_new(WF_TABLE_FEATURES);

    WfSlice value;
    if (wf_txn_get(txn, WF_TABLE_MODEL, wf_slice_text("state"), &value))
        wf_txn_unpack(txn, value, &model->state, sizeof model->state);
    if (wf_txn_get(txn, WF_TABLE_MODEL, wf_slice_text("folders"), &value))
        g_array_append_vals(model->folders, value.data,
                            MIN(value.size / sizeof(WfFolderState), WF_FOLDERS_MAX));
    if (wf_txn_get(txn, WF_TABLE_MODEL, wf_slice_text("language"), &value))
        model->language = g_strndup(value.data, value.size);
    else if (model->state.settings_hash)
        wf_txn_damaged(txn, "the model's language");
    use_method(model, stored_method(txn));
    return model;
}

void wf_model_save(WfModel *model)
{
    WfTxn *txn = model->txn;
    save_layout(txn, layout());
    wf_txn_put(txn, WF_TABLE_MODEL, wf_slice_text("state"), WF_SLICE(model->state));
    wf_txn_put(txn, WF_TABLE_MODEL, wf_slice_text("folders"),
               (WfSlice){model->folders->data, model->folders->len * sizeof(WfFolderState)});
    wf_txn_put(txn, WF_TABLE_MODEL, wf_slice_text("language"), wf_slice_text(model->language));
    wf_txn_put(txn, WF_TABLE_MODEL, wf_slice_text("method"), wf_slice_text(model->method->name));
    wf_weights_save(model->weights, txn);
    if (model->method->save)
        model->method->save(model);
}

void wf_model_free(WfModel *model)
{
    if (!model)
        return;
    g_array_unref(model->folders);
    wf_weights_free(model->weights);
    g_clear_pointer(&model->rulebook, wf_rulebook_free);
    g_free(model->language);
    g_free(model);
}

void wf_model_reset(WfModel *model, guint64 settings_hash, const char *language,
                    const WfMethod *method)
{
    clear_derived(model->txn);
    model->outdated = FALSE;
    model->state = (WfModelState){.settings_hash = settings_hash};
    g_array_set_size(model->folders, 0);
    wf_weights_free(model->weights);
    model->weights = wf_weights_new(WF_TABLE_FEATURES);
    g_free(model->language);
    model->language = g_strdup(language);
    use_method(model, method);
}

WfFolderState wf_model_folder(const WfModel *model, guint32 folder)
{
    return folder < model->folders->len ? g_array_index(model->folders, WfFolderState, folder)
                                        : (WfFolderState){0};
}

static WfFolderState *folder_state(WfModel *model, guint32 folder)
{
    if (folder >= model->folders->len)
        g_array_set_size(model->folders, folder + 1);
    return &g_array_index(model->folders, WfFolderState, folder);
}

guint wf_model_examples(const WfModel *model)
{
    guint guesses = 0;
    for (guint32 id = 0; id < model->folders->len; id++)
        guesses += wf_model_folder(model, id).guesses;
    return model->state.examples - guesses;
}

gboolean wf_model_is_ready(const WfModel *model)
{
    guint folders = 0;
    for (guint32 id = 0; id < model->folders->len; id++) {
        WfFolderState folder = wf_model_folder(model, id);
        folders += folder.examples - folder.guesses >= LEAST_IN_FOLDER;
    }
    return wf_model_examples(model) >= WF_MODEL_LEAST_EXAMPLES && folders >= 2;
}

static guint32 best_folder(const WfPrediction *prediction, guint32 except, guint32 nor)
{
    guint32 best = WF_NO_FOLDER;
    for (guint32 folder = 0; folder < prediction->limit; folder++)
        if (folder != except && folder != nor && prediction->scores[folder] > -INFINITY &&
            (best == WF_NO_FOLDER || prediction->scores[folder] > prediction->scores[best]))
            best = folder;
    return best;
}

static gboolean is_from_new_domain(const WfVector *vector)
{
    for (guint i = vector->features->len; i-- > 0;)
        if (wf_feature_kind(vector->rows[i]->key) == WF_FEATURE_DOMAIN)
            return vector->rows[i]->examples == 0;
    return TRUE;
}

/* The share of their folders' mail that the user leaves in the inbox. */
static double neglect_rate(const WfModel *model)
{
    WfRecord record = model->state.neglect;
    double left = (record.right + NEGLECT_PRIOR_LEFT) / (record.tried + NEGLECT_PRIOR_TRIED);
    return CLAMP(left, SURE_BUT_WRONG, NEGLECT_MOST) - SURE_BUT_WRONG;
}

static void allow_for_neglect(const WfModel *model, WfConfidenceInputs *inputs)
{
    double untidiness = fmin(neglect_rate(model) / UNTIDY_RATE, 1);
    inputs->inputs[WF_INPUT_BIAS] *= 1 + untidiness * (UNTIDY_BIAS - 1);
    inputs->inputs[WF_INPUT_SENDER_DISAGREES] *= 1 + untidiness * (UNTIDY_SENDER_DISAGREES - 1);
}

void wf_model_conclude(const WfModel *model, WfPrediction *prediction)
{
    prediction->guess = best_folder(prediction, WF_NO_FOLDER, WF_NO_FOLDER);
    prediction->rival = best_folder(prediction, prediction->guess, WF_NO_FOLDER);
    prediction->confidence = 0;
    if (prediction->guess == WF_NO_FOLDER)
        return;

    double score = prediction->scores[prediction->guess];
    double second =
        prediction->rival == WF_NO_FOLDER ? fmin(score, 0) : prediction->scores[prediction->rival];
    guint32 third = best_folder(prediction, prediction->guess, prediction->rival);
    WfFolderState folder = wf_model_folder(model, prediction->guess);
    WfEvidence evidence = {
        .folder = prediction->guess,
        .score = score,
        .margin = score - second,
        .lead = score - (third == WF_NO_FOLDER ? second : prediction->scores[third]),
        .folder_examples = folder.examples,
        .folder_surprise = folder.surprise,
        .new_domain = is_from_new_domain(prediction->vector),
        .unseen = prediction->vector->unseen,
        .histories = &prediction->histories,
        .folder_record = folder.record,
        .mailbox_record = model->state.record,
    };
    const WfMethod *method = model->method;
    gboolean supported = !method->weigh || method->weigh(model, prediction, &evidence);
    prediction->inputs = wf_confidence_inputs_of(&evidence);
    allow_for_neglect(model, &prediction->inputs);
    prediction->confidence =
        wf_confidence(method->confidence_weights, &model->state.calibration, &prediction->inputs);
    if (folder.examples - folder.guesses < LEAST_IN_FOLDER)
        prediction->confidence = fmin(prediction->confidence, UNPROVEN_CONFIDENCE_MOST);
    if (prediction->confidence > UNPROVEN_CONFIDENCE_MOST && prediction->guess != WF_INBOX_ID &&
        wf_habit_is_new_topic(model->txn, &prediction->histories, prediction->vector,
                              prediction->guess))
        prediction->confidence = UNPROVEN_CONFIDENCE_MOST;
    if (!supported)
        prediction->confidence = fmin(prediction->confidence, UNSUPPORTED_CONFIDENCE_MOST);
}

void wf_model_score(const WfModel *model, WfPrediction *prediction)
{
    for (guint32 folder = 0; folder < prediction->limit; folder++)
        prediction->scores[folder] = wf_model_folder(model, folder).examples ? 0 : -INFINITY;
    model->method->score(model, prediction);
    wf_model_conclude(model, prediction);
}

WfPrediction *wf_model_consider(WfModel *model, const GArray *features,
                                const WfFilingKeys *filing_keys, WfTraits traits, guint32 limit)
{
    WfPrediction *prediction = g_new0(WfPrediction, 1);
    prediction->vector = wf_vector_new(features, model->weights, model->txn, model->state.examples);
    wf_filing_histories_load(&prediction->histories, model->txn, filing_keys);
    prediction->habit =
        wf_habit_find(model->txn, &prediction->histories, prediction->vector, traits);
    prediction->ready = wf_model_is_ready(model);
    prediction->limit = limit;
    prediction->scores = g_new(double, limit);
    wf_model_score(model, prediction);
    return prediction;
}

void wf_prediction_free(WfPrediction *prediction)
{
    if (!prediction)
        return;
    wf_vector_free(prediction->vector);
    wf_filing_histories_clear(&prediction->histories);
    g_free(prediction->scores);
    g_free(prediction);
}

double wf_model_base(const WfModel *model, const WfPrediction *prediction, guint32 folder)
{
    return model->method->base ? model->method->base(model, prediction, folder) : 0;
}

double wf_model_share(const WfModel *model, const WfPrediction *prediction, guint feature,
                      guint32 folder)
{
    return model->method->share(model, prediction, feature, folder);
}

WfLesson *wf_model_most_influential(const WfModel *model, const WfPrediction *prediction,
                                    guint32 folder, double *fall)
{
    return model->method->most_influential(model, prediction, folder, fall);
}

double wf_model_habit_confidence(const WfModel *model, WfHabitKind kind)
{
    WfRecord record = model->state.habit_records[kind];
    return (record.right + HABIT_PRIOR_RIGHT) / (record.tried + HABIT_PRIOR_TRIED);
}

WfBlock wf_model_block(const WfModel *model, const WfPrediction *prediction, guint32 folder)
{
    return wf_block_find(model->txn, &prediction->histories, prediction->vector, prediction->habit,
                         folder);
}

static gboolean was_left_in_inbox(const WfLabel *label)
{
    return label->folder == WF_INBOX_ID && label->basis == WF_BASIS_LYING;
}

/* For a message that was left in the inbox, the chance that it belongs in the guessed folder. */
static double neglect_chance(const WfModel *model, const WfPrediction *prediction)
{
    if (!prediction->ready || prediction->guess == WF_INBOX_ID)
        return 0;
    double neglected = prediction->confidence * neglect_rate(model);
    return neglected > 0 ? neglected / (neglected + 1 - prediction->confidence) : 0;
}

static gboolean seems_neglected(const WfModel *model, const WfLabel *label,
                                const WfPrediction *prediction)
{
    gboolean has_habit = prediction->habit.kind != WF_HABIT_NONE;
    if (!was_left_in_inbox(label) || (!has_habit && neglect_chance(model, prediction) <= 0.5))
        return FALSE;
    guint32 folder = has_habit ? prediction->habit.folder : prediction->guess;
    return wf_model_block(model, prediction, folder).kind != WF_BLOCK_KEPT;
}

/* How far a label of this kind is to be trusted, up to 1. */
static double weight_of(const WfModel *model, const WfLabel *label, const WfPrediction *prediction)
{
    if (label->basis == WF_BASIS_FILED)
        return FILED_WEIGHT;
    if (!was_left_in_inbox(label) || !prediction->ready)
        return 1;
    return 1 - NEGLECT_DISTRUST * neglect_rate(model);
}

/* Mail that was filed on arrival had no chance to be neglected, so it says nothing of the rate. */
static void measure_neglect(WfModel *model, const WfExample *example,
                            const WfPrediction *prediction)
{
    WfBasis basis = example->label.basis;
    if (basis > WF_BASIS_FILED && example->delivered_status != WF_STATUS_FILE &&
        prediction->guess != WF_INBOX_ID && prediction->confidence >= SURE && prediction->ready)
        wf_record_add(&model->state.neglect, was_left_in_inbox(&example->label), NEGLECT_MEMORY);
}

/* `neglect` is the chance that a guess which seems wrong was right, and the message neglected. The
 * confidence gets that much credit, or an untidy user would make it too timid to file. */
static void grade(WfModel *model, const WfPrediction *prediction, guint32 folder, double neglect)
{
    WfModelState *state = &model->state;
    if (prediction->habit.kind != WF_HABIT_NONE)
        wf_record_add(&state->habit_records[prediction->habit.kind],
                      prediction->habit.folder == folder, HABIT_MEMORY);
    /* A guess that had no rival says nothing about how well the model guesses. */
    if (prediction->rival == WF_NO_FOLDER)
        return;
    gboolean right = prediction->guess == folder;
    double credit = right ? 1 : neglect;
    wf_calibration_adapt(model->method->confidence_weights, &state->calibration,
                         &prediction->inputs, credit);
    WfFolderState *guessed = folder_state(model, prediction->guess);
    wf_record_add(&guessed->record, right, FOLDER_MEMORY);
    guessed->surprise +=
        (float)wf_surprise(prediction->confidence, credit) - guessed->surprise / SURPRISE_MEMORY;
    wf_record_add(&state->record, right, MAILBOX_MEMORY);
}

static void apply(WfModel *model, const WfLesson *lesson, int sign)
{
    const WfLessonHead *head = &lesson->head;
    if (head->neglected) {
        model->state.neglected += (guint32)sign;
        return;
    }
    WfFolderState *folder = folder_state(model, head->folder);
    model->state.examples += (guint32)sign;
    folder->examples += (guint32)sign;
    if (head->basis == WF_BASIS_GUESSED)
        folder->guesses += (guint32)sign;
    model->method->apply(model, lesson, sign);
}

gboolean wf_model_learn(WfModel *model, const WfExample *example, WfPrediction *prediction)
{
    const WfLabel *label = &example->label;
    gboolean neglected = seems_neglected(model, label, prediction);
    double neglect = was_left_in_inbox(label) ? fmin(neglect_chance(model, prediction), 0.5) : 0;
    double weight = (1 - neglect) * weight_of(model, label, prediction);
    measure_neglect(model, example, prediction);
    if (prediction->habit.kind != WF_HABIT_NONE &&
        wf_model_block(model, prediction, prediction->habit.folder).kind != WF_BLOCK_NONE)
        prediction->habit = WF_NO_HABIT;
    g_autoptr(WfLesson) lesson = wf_lesson_of_vector(prediction->vector);
    lesson->head = (WfLessonHead){
        .id = example->id,
        .filing_keys = prediction->histories.filing_keys,
        .arrived = example->arrived,
        .number = ++model->state.lessons,
        .folder = label->folder,
        .basis = label->basis,
        .neglected = (guint16)neglected,
        .lists_words = (guint16)prediction->lists_words,
        .guess = prediction->guess,
        .confidence = prediction->ready ? (float)prediction->confidence : 0,
        .habit_kind = prediction->habit.kind,
        .habit_folder = prediction->habit.folder,
    };
    if (!neglected && model->method->plan)
        model->method->plan(lesson, prediction, weight);
    if (!neglected && label->basis != WF_BASIS_GUESSED) {
        grade(model, prediction, label->folder, neglect);
        folder_state(model, label->folder)->last_lesson = lesson->head.number;
    }
    if (label->basis != WF_BASIS_GUESSED) {
        wf_filing_histories_add(&prediction->histories, model->txn, &lesson->head, label);
        model->state.disorder += example->arrived < model->state.newest;
        model->state.newest = MAX(model->state.newest, example->arrived);
    }
    apply(model, lesson, 1);
    wf_lesson_put(model->txn, lesson);
    wf_model_refresh(model, WF_REFRESH_IF_OUTGROWN);
    return !neglected;
}

void wf_model_unlearn(WfModel *model, const WfLesson *lesson)
{
    const WfLessonHead *head = &lesson->head;
    if (head->basis != WF_BASIS_GUESSED) {
        g_auto(WfFilingHistories) histories = {0};
        wf_filing_histories_load(&histories, model->txn, &head->filing_keys);
        wf_filing_histories_remove(&histories, model->txn, head);
    }
    model->state.disorder++;
    apply(model, lesson, -1);
    wf_lesson_delete(model->txn, lesson);
}

void wf_model_put_back(WfModel *model, const WfLesson *lesson, const WfFilingHistories *histories)
{
    wf_filing_histories_save(histories, model->txn);
    model->state.disorder--;
    apply(model, lesson, 1);
    wf_lesson_put(model->txn, lesson);
}

void wf_model_refresh(WfModel *model, WfRefresh when)
{
    if (model->method->refresh)
        model->method->refresh(model, when);
}

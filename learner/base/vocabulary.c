#include "learner/base/vocabulary.h"

#include <string.h>

#include "learner/error.h"
#include "learner/similar.h"

/* Stop words are function words only, spelled as wf_fold_case() leaves them, without apostrophes.
 */
static const char mail_noise[] = "re fw fwd aw wg http https www mailto";

static const char danish[] =
    "ad af alle alt at blev blive bliver da de dem den denne der deres det dette dig din dine "
    "disse dit du efter eller en end er et for fra ham han hans har havde have hende hendes her "
    "hos hun hvad hvem hvis hvor ikke ind jeg jer jeres kan kunne man med meget men mig min mine "
    "mit mod ned noget nogle nu når og også om op os over på sig sin sine sit skal skulle som så "
    "til ud under var ved vi vil ville vores være været";

static const char dutch[] =
    "aan al als ben bent bij daar dan dat de deze die dit door dus een en er geen haar had hadden"
    " heb hebben hebt heeft hem het hier hij hoe hun ik in is je jij jou jouw jullie kan kunnen "
    "maar me meer men met mij mijn moet na naar niet nog nu of om omdat onder ons onze ook op "
    "over te tegen toch toen tot uit uw van voor waar want waren was wat we wel werd wie wij wil "
    "worden wordt zal ze zich zij zijn zo zonder zou zullen";

static const char english[] =
    "about above after again against all also am an and any are arent as at be because been "
    "before being below between both but by can cannot cant could couldnt did didnt do does "
    "doesnt doing dont down during each either few for from had hadnt has hasnt have havent "
    "having he her here hers herself him himself his how if in into is isnt it its itself just ll"
    " me might more most must my myself neither no nor not of off on once only onto or other our "
    "ours ourselves out over same shall she should shouldnt so some such than that the their "
    "theirs them themselves then there these they this those though through to too under until up"
    " upon us ve very was wasnt we were werent what when where whether which while who whom whose"
    " why will with within without wont would wouldnt yet you your yours yourself yourselves";

static const char finnish[] =
    "ei eivät emme en et ette että he heidän hän hänen häntä ja jo joka jonka jos jotka kanssa "
    "koska kuin kuka kun me meidän meille mikä minua minulla minun minä missä mitä mukaan mutta "
    "myös ne niiden niin nuo nyt nämä ole olemme olen olet olette oli olisi olivat olla ollut on "
    "ovat se sekä sen siinä siitä sinulla sinun sinä sitä tai te teidän tuo tämä tämän tässä tätä"
    " vaan vai vaikka vain";

static const char french[] =
    "ai as au aussi aux avaient avais avait avec avez avoir avons ce ceci cela celle celui ces "
    "cet cette ceux chez comme dans de des donc dont du elle elles en entre es est et eu eux il "
    "ils je jusqu la le les leur leurs lorsqu lorsque lui ma mais me mes moi mon même ne ni nos "
    "notre nous on ont ou où par pas plus pour puisqu qu quand que quel quelle qui quoi sa sans "
    "se sera serait ses si soit sommes son sont sous suis sur ta te tes toi ton tous tout toute "
    "toutes très tu un une vers vos votre vous ça étaient étais était êtes être";

static const char german[] =
    "aber alle als also am an auch auf aus bei beim bin bis bist da damit dann das dass dein "
    "deine dem den denn der des dich die dies diese diesem diesen dieser dieses dir doch du durch"
    " ein eine einem einen einer eines er es euch euer für gegen habe haben hast hat hatte hatten"
    " hier ich ihm ihn ihnen ihr ihre ihrem ihren ihrer im in ins ist kann kein keine können man "
    "mein meine meinem meinen meiner mich mir mit muss nach nicht noch nur ob oder ohne schon "
    "sehr sein seine seinem seinen seiner sich sie sind so soll um und uns unser unsere unter vom"
    " von vor war waren was weil welche wenn wer werde werden wie wir wird wo wurde wurden würde "
    "zu zum zur zwischen über";

static const char italian[] =
    "abbiamo ad agli ai al all alla alle allo anche avete aveva che chi ci coi col come con cui "
    "da dagli dai dal dall dalla dalle degli dei del dell della delle dello di dove ed era erano "
    "essere fra gli ha hai hanno ho il in io la le lei li lo loro lui ma mi mia mie miei mio ne "
    "negli nei nel nell nella nelle noi non nostra nostro per perché più quale quando quell "
    "quella quelli quello quest questa queste questi questo se sei si sia siamo siete sono su sua"
    " sue sui sul sull sulla suo suoi ti tra tu tua tuo un una uno vi voi vostra vostro";

static const char norwegian[] =
    "alle at av bare ble bli blir da de deg dem den denne der dere deres det dette din dine disse"
    " ditt du eg eller en enn er et etter for fra før ha hadde han hans har henne hennes her hos "
    "hun hva hvem hvis hvor ikke ikkje inn jeg kan kunne man med meg mellom men min mine mitt mot"
    " ned noe noen nå når og også om opp oss over på seg sin sine sitt skal skulle som så til "
    "under ut uten var ved vi vil ville vår være vært";

static const char polish[] =
    "aby ale ani bez bo by być był była było były będzie ci cię co czy dla do gdy gdzie go ich im"
    " ja jak jako je jego jej jest jestem jeszcze jeśli już ją kiedy kto która które który "
    "których lub ma mam mi mnie moja moje mu my mój na nad nam nas nasz nie niego niej nim niż od"
    " on ona one oni ono oraz po pod przed przez przy się sobie są ta tak także tam te tego tej "
    "ten też to tu twój ty tych tylko tym was we więc wy za ze że żeby";

static const char portuguese[] =
    "ao aos aquela aquele as até com como da das de dela dele deles do dos ela elas ele eles em "
    "entre era essa esse esta estas este estes está estão eu foi foram há isso isto já lhe lhes "
    "mais mas me meu meus minha muito na nas nem no nos nossa nosso num numa não nós onde os ou "
    "para pela pelas pelo pelos por porque qual quando que quem se seja sem ser será seu seus "
    "sobre sou sua suas são só também te tem tenho ter teu tinha tu tua têm um uma você vocês";

static const char russian[] =
    "без будет бы был была были было быть вам вас ваш во вот все всех всё вы где да для до его ее"
    " ей ему если есть еще ещё её же за здесь из или им их как ко когда которая которые который "
    "кто ли меня мне мой мы на над нам нас наш не него нее нет неё ни них но ну об он она они оно"
    " от по под после при про себе себя со так также там те тебе тебя тем то того тоже только том"
    " тот тут ты уже чем через что чтобы эта эти это этого этой этом этот";

static const char spanish[] =
    "al algo ante aquí como con contra cual cuando cómo de del desde donde el ella ellas ellos en"
    " entre era eran eres es esa esas ese eso esos esta estaba estamos estar estas este esto "
    "estos estoy está están fue fueron ha haber había han has hasta hay he hemos la las le les lo"
    " los me mi mis muy más mí ni no nos nosotros nuestra nuestro os para pero por porque que "
    "quien qué se sea ser será si sido sin sobre somos son soy su sus sí también te ti tu tus tú "
    "un una unas uno unos usted ustedes ya yo él";

static const char swedish[] =
    "alla allt att av blev bli blir de dem den denna deras dess dessa det detta dig din dina ditt"
    " du där då efter ej eller en er ett från för ha hade han hans har henne hennes hon honom hos"
    " hur här inom inte jag kan kunde man med mellan men mig min mina mitt mot ni nu när någon "
    "något några och också om oss på sig sin sina sitt ska skulle som så till under upp ur ut "
    "utan vad var vara varit vem vi vid vilka vilken vilket vår våra vårt än är åt över";

static const WfEnding french_endings[] = {
    {"ee", "ée"}, {"ees", "ées"}, {"iere", "ière"}, {"ieres", "ières"}, {NULL, NULL}};
static const WfEnding spanish_endings[] = {{"acion", "ación"}, {"ucion", "ución"}, {"ia", "ía"},
                                           {"ias", "ías"},     {"ian", "ían"},     {NULL, NULL}};
static const WfEnding portuguese_endings[] = {{"acao", "ação"},   {"acoes", "ações"},
                                              {"avel", "ável"},   {"ivel", "ível"},
                                              {"encia", "ência"}, {NULL, NULL}};
static const WfEnding italian_endings[] = {{"ita", "ità"}, {"era", "erà"}, {"ira", "irà"},
                                           {"ero", "erò"}, {"iro", "irò"}, {NULL, NULL}};

static const WfVocabulary vocabularies[] = {
    {"arabic", "ar ara", TRUE, NULL, NULL},
    {"armenian", "hy hye arm", TRUE, NULL, NULL},
    {"basque", "eu eus baq", TRUE, NULL, NULL},
    {"catalan", "ca cat", TRUE, NULL, NULL},
    {"danish", "da dan", TRUE, danish, NULL},
    {"dutch", "nl nld dut", TRUE, dutch, NULL},
    {"english", "en eng", TRUE, english, NULL},
    {"finnish", "fi fin", TRUE, finnish, NULL},
    {"french", "fr fra fre", TRUE, french, french_endings},
    {"german", "de deu ger", TRUE, german, NULL},
    {"greek", "el ell gre", TRUE, NULL, NULL},
    {"hindi", "hi hin", TRUE, NULL, NULL},
    {"hungarian", "hu hun", TRUE, NULL, NULL},
    {"indonesian", "id ind", TRUE, NULL, NULL},
    {"irish", "ga gle", TRUE, NULL, NULL},
    {"italian", "it ita", TRUE, italian, italian_endings},
    {"lithuanian", "lt lit", TRUE, NULL, NULL},
    {"nepali", "ne nep", TRUE, NULL, NULL},
    {"none", "", FALSE, NULL, NULL},
    {"norwegian", "no nor nb nn", TRUE, norwegian, NULL},
    {"polish", "pl pol", FALSE, polish, NULL},
    {"porter", "", TRUE, english, NULL},
    {"portuguese", "pt por", TRUE, portuguese, portuguese_endings},
    {"romanian", "ro ron rum", TRUE, NULL, NULL},
    {"russian", "ru rus", TRUE, russian, NULL},
    {"serbian", "sr srp", TRUE, NULL, NULL},
    {"spanish", "es spa esl", TRUE, spanish, spanish_endings},
    {"swedish", "sv swe", TRUE, swedish, NULL},
    {"tamil", "ta tam", TRUE, NULL, NULL},
    {"turkish", "tr tur", TRUE, NULL, NULL},
    {"yiddish", "yi yid", TRUE, NULL, NULL},
    {0},
};

const WfVocabulary *wf_vocabularies(void)
{
    return vocabularies;
}

static gboolean is_called(const WfVocabulary *vocabulary, const char *name)
{
    g_auto(GStrv) codes = g_strsplit(vocabulary->codes, " ", -1);

    return g_str_equal(name, vocabulary->name) || g_strv_contains((const char **)codes, name);
}

const WfVocabulary *wf_vocabulary_find(const char *name, GError **error)
{
    g_autofree char *wanted = g_strstrip(g_ascii_strdown(name, -1));
    const char *names[G_N_ELEMENTS(vocabularies)] = {NULL};

    wanted[strcspn(wanted, "_-.")] = '\0'; /* as in de_AT.UTF-8 */
    for (gsize i = 0; vocabularies[i].name; i++) {
        if (is_called(&vocabularies[i], wanted))
            return &vocabularies[i];
        names[i] = vocabularies[i].name;
    }

    const char *nearest = wf_similar_name(name, names);
    g_autofree char *all = g_strjoinv(", ", (char **)names);
    if (nearest)
        wf_fail(error, WF_ERROR_USAGE, "unknown language \"%s\"; did you mean \"%s\"?", name,
                nearest);
    else
        wf_fail(error, WF_ERROR_USAGE, "unknown language \"%s\"; choose from %s", name, all);
    return NULL;
}

GStrv wf_vocabulary_stop_words(const WfVocabulary *vocabulary)
{
    g_autofree char *all = g_strjoin(" ", mail_noise, vocabulary->stop_words, NULL);

    return g_strsplit(all, " ", -1);
}

char *wf_vocabulary_accent_ending(const WfVocabulary *vocabulary, const char *plain)
{
    for (const WfEnding *ending = vocabulary->endings; ending && ending->plain; ending++) {
        if (g_str_has_suffix(plain, ending->plain)) {
            int kept = (int)(strlen(plain) - strlen(ending->plain));

            return g_strdup_printf("%.*s%s", kept, plain, ending->accented);
        }
    }
    return g_strdup(plain);
}

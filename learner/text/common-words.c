#include "learner/text/common-words.h"

#include "learner/text/detect.h"

#include <string.h>

/* Every word has a space on each side. */
static const char english[] =
    " able across actually ago ahead almost along already always another anyone anything"
    " anyway around ask away back bad become believe best better big bit bring browser call"
    " came cc check cheers click com come continue copy could day days dear different done"
    " early easy else email end enough even ever every everyone everything fact far feel find"
    " fine first follow following forward forwarded found free full gave get give given glad"
    " go goes going gone good got great happen happy hear hello help hey hi high hope however"
    " html important include info information instead keep kind kindly knew know known large"
    " last late later learn least leave left less let like likely line link little ll long"
    " look lot made mail make many may maybe mean message mind moment more mr mrs ms much name"
    " near need net never new next nice note nothing now often oh ok okay old one open org"
    " original others part people per perhaps place please pm point possible pretty probably"
    " put question questions quick quite rather read ready real really receive regarding"
    " regards reply right said saw say see seem seen send sent set several show simply since"
    " sincerely small someone something soon sorry start still subject sure take taken talk"
    " tell th thank thanks thing things think thought three thus time today together told"
    " tomorrow took try two unsubscribe use used using via view visit want wanted way week"
    " well went whole work write wrote year yes yesterday ";

static const char german[] =
    " ab alles anbei andere bald bereits besten bitte bleiben dabei dafür daher damen dank"
    " danke darauf dazu deinem deinen deiner deines doch dort eben eigentlich einfach einige"
    " einmal erhalten erst etwa etwas eure finden fragen frau freundlichen ganz geben geehrte"
    " geehrter gehen geht gerade gern gerne gibt gleich gruss grüsse grüssen gut gute guten"
    " hallo herr herren heute hilfe hätte ihres immer ja jede jeden jetzt kannst klicken"
    " kommen kommt könnte lassen leider lesen liebe lieber machen macht mal mehr morgen möchte"
    " möchten müssen nachricht natürlich nein neu neue neuen nichts nun sagen sehen seit"
    " selbst sollte sollten sowie tag unserem unseren unserer viel viele vielen vielleicht"
    " warum weiter weitere wieder will willst wir wirklich wissen wollen zeit ";

static const char french[] =
    " aide aller alors après assez aujourd autre autres avant beaucoup besoin bien bientôt bon"
    " bonjour bonne cher chère cliquez comment cordialement depuis dire déjà encore faire fait"
    " faut fois hui ici jour jours juste lire madame maintenant merci monsieur non nouveau"
    " nouvelle oui peu peut peux pourquoi pouvez pouvoir prendre puis rien salut savoir"
    " toujours trop trouver va vais veuillez veux voici voilà voir vouloir ";

static const char spanish[] =
    " ahora antes así atentamente ayuda bien buen buenas bueno buenos cada clic cosa cosas dar"
    " decir después día días entonces estimada estimado favor gracias gran hace hacer haz hola"
    " hoy ir leer luego mañana mejor mismo muchas mucho nada nueva nuevo otra otro poco poder"
    " puede puedes puedo querer quiero saber saludos siempre solo tan tener tengo tiene tienes"
    " toda todas todo todos va vamos ver vez voy ";

static const char italian[] =
    " adesso aiuto allora altro ancora andare avere bene buon buona buongiorno cara caro ciao"
    " clicca cordiali cosa così dire domani dopo fa fare fatto favore gentile giorno già"
    " grazie leggi molto nuova nuovo oggi ogni ora poco poi posso potere prima puoi può qui"
    " saluti sapere sempre solo stata stato tutti tutto va vai vedere vedi volta ";

static const char dutch[] =
    " alle alleen alles alstublieft altijd andere bedankt bekijk beste dag dank doen echt even"
    " ga gaan gaat geachte goed goede graag groet groeten hallo heel hoi hulp iets keer klik"
    " komen komt kun kunt laten lees maken morgen nee nieuw nieuwe vandaag veel vriendelijke"
    " weer weten wilt zeggen zien ";

static const char portuguese[] =
    " abraço agora ainda ajuda antes aqui assim atenciosamente bem boa bom cada clique coisa"
    " cumprimentos dar depois dia dias dizer então estar favor faz fazer hoje ir ler melhor"
    " mesmo nada nova novo obrigada obrigado oi olá outra outro pode poder posso pouco prezada"
    " prezado quer saber sempre todas todos tudo vai vamos veja ver vez vou ";

gboolean wf_is_everyday_word(WfLanguageSet languages, const char *folded)
{
    static const struct {
        const char *language, *words;
    } lists[] = {
        {"english", english}, {"german", german}, {"french", french},         {"spanish", spanish},
        {"italian", italian}, {"dutch", dutch},   {"portuguese", portuguese},
    };
    g_autofree char *word = g_strconcat(" ", folded, " ", NULL);

    for (gsize i = 0; i < G_N_ELEMENTS(lists); i++) {
        if ((wf_language_set_of(lists[i].language) & languages) && strstr(lists[i].words, word))
            return TRUE;
    }
    return FALSE;
}

/* The default settings that are too long for their table. */
#pragma once

/* What common mail programs call their special folders, in common languages. "Entwürfe" is left
 * out, since it also means designs; real drafts in it are known by their flag. */
#define WF_DEFAULT_UNLEARNED_FOLDERS                                                                                \
    "Trash, Bin, Deleted, Deleted Items, Deleted Messages, Papierkorb, Gelöschte Elemente, "                       \
    "Gelöschte Objekte, Gelöscht, Corbeille, Éléments supprimés, Papelera, Elementos eliminados, "             \
    "Cestino, Posta eliminata, Lixeira, Lixo, Itens Excluídos, Prullenbak, Verwijderde items, "                    \
    "Papperskorg, Papperskorgen, Papirkurv, Roskakori, Kosz, Koš, Корзина, Удаленные, ゴミ箱, " \
    "已删除, "                                                                                                   \
    "Junk, Junk Mail, Junk E-mail, Junk Email, Spam, Bulk Mail, Quarantine, Spamverdacht, "                         \
    "Indésirables, Courrier indésirable, Pourriel, Correo no deseado, Posta indesiderata, "                       \
    "Lixo Eletrônico, Ongewenste e-mail, Skräppost, Roskaposti, Спам, 迷惑メール, 垃圾邮件, "        \
    "Sent, Sent Items, Sent Mail, Sent Messages, Outbox, Unsent Messages, Gesendet, "                               \
    "Gesendete Elemente, Gesendete Objekte, Postausgang, Envoyés, Éléments envoyés, "                           \
    "Messages envoyés, Enviados, Elementos enviados, Itens Enviados, Inviati, Posta inviata, "                     \
    "Verzonden, Verzonden items, Skickat, Sendt, Lähetetyt, Wysłane, Odeslané, Отправленные, "       \
    "送信済み, 送信済みメール, 已发送, "                                                              \
    "Drafts, Draft, Brouillons, Borradores, Bozze, Rascunhos, Concepten, Utkast, "                                  \
    "Kladder, Luonnokset, Kopie robocze, Koncepty, Черновики, 下書き, 草稿箱, "                      \
    "Templates, Vorlagen, Modèles, Plantillas, Modelli, Modelos, Sjablonen, Szablony, Шаблоны, "            \
    "Archive, Archives, Archived, Archiv, Archivo, Archivio, Arquivo, Archief, Arkiv, Arkisto, "                    \
    "Archiwum, Архив, アーカイブ, "                                                                       \
    "All Mail, Alle Nachrichten, Tous les messages, Tutti i messaggi, Alle e-mail, Вся почта, "             \
    "[Gmail]/Todos, [Gmail]/Important, [Gmail]/Starred, "                                                           \
    "Shared, Shared Folders, Public, Public Folders, Other Users, #shared, #public"

#define WF_DEFAULT_WORKFLOW_FOLDERS                                                             \
    "To do, Todo, Done, Action, Action Required, Follow up, Followup, Waiting, Waiting for, "   \
    "Pending, On hold, Later, Read later, To read, To reply, Snoozed, Scheduled, Processed, "   \
    "Completed, Urgent, Erledigt, Zu erledigen, Wiedervorlage, Später, À faire, À traiter, " \
    "Traité, En attente, Fait, Pendiente, Pendientes, Por hacer, Hecho, Da fare, Fatto, "      \
    "In attesa, A fazer, Feito, Te doen, Afgehandeld, Att göra, Do zrobienia"

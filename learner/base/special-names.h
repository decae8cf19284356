/* What common mail programs and providers call their special folders, in common languages. Each
 * list has commas between its names, as a setting has. */
#pragma once

#define WF_INBOX_NAMES                                                                        \
    "Inbox, Posteingang, Boîte de réception, Bandeja de entrada, Recibidos, "               \
    "Posta in arrivo, Caixa de entrada, Postvak IN, Inkorgen, Indbakke, Innboks, Saapuneet, " \
    "Odebrane, Doručená pošta, Входящие, 受信トレイ, 收件箱"

#define WF_TRASH_NAMES                                                                                     \
    "Trash, Bin, Deleted, Deleted Items, Deleted Messages, Papierkorb, "                                   \
    "Gelöschte Elemente, Gelöschte Objekte, Gelöscht, Corbeille, Éléments supprimés, Papelera, "     \
    "Elementos eliminados, Cestino, Posta eliminata, Lixeira, Lixo, Itens Excluídos, Prullenbak, "        \
    "Verwijderde items, Papperskorg, Papperskorgen, Papirkurv, Roskakori, Kosz, Koš, Корзина, "    \
    "Удаленные, ゴミ箱, 已删除, "                                                           \
    "Recycle Bin, Wastebasket, Deleted Mail, Old Trash, Mülleimer, Gelöschte Nachrichten, "              \
    "Messages supprimés, Eliminados, Itens Eliminados, Reciclagem, Prullenmand, Borttaget, "              \
    "Borttagna objekt, Slettet post, Slettede elementer, Poistetut, Elementy usunięte, "                  \
    "Odstraněná pošta, Kôš, Kuka, Törölt elemek, Coș de gunoi, Çöp Kutusu, Silinmiş Öğeler, " \
    "Удалённые, Кошик, ごみ箱, 削除済みアイテム, "                                \
    "已删除邮件, 垃圾桶, 刪除的郵件, 휴지통, 지운 편지함"

#define WF_JUNK_NAMES                                                                             \
    "Junk, Junk Mail, Junk E-mail, Junk Email, Spam, Bulk Mail, Quarantine, "                     \
    "Spamverdacht, Indésirables, Courrier indésirable, Pourriel, Correo no deseado, "           \
    "Posta indesiderata, Lixo Eletrônico, Ongewenste e-mail, Skräppost, Roskaposti, Спам, " \
    "迷惑メール, 垃圾邮件, "                                                             \
    "Old Junk, Old Spam, Possible Spam, Probably Spam, Suspected Spam, Spam-Verdacht, "           \
    "Junkmail, Spambox, Spam Mail, Spamordner, Unerwünscht, Indésirable, Pourriels, "           \
    "No deseado, Indesiderata, Ongewenst, Uønsket post, Uønsket mail, Søppelpost, "            \
    "Wiadomości-śmieci, Niechciane, Nevyžádaná pošta, Levélszemét, Gereksiz E-posta, "    \
    "Нежелательная почта, 垃圾郵件, 스팸함, 정크 메일"

#define WF_SENT_NAMES                                                                                         \
    "Sent, Sent Items, Sent Mail, Sent Messages, Outbox, Unsent Messages, "                                   \
    "Gesendet, Gesendete Elemente, Gesendete Objekte, Postausgang, Envoyés, Éléments envoyés, "           \
    "Messages envoyés, Enviados, Elementos enviados, Itens Enviados, Inviati, Posta inviata, "               \
    "Verzonden, Verzonden items, Skickat, Sendt, Lähetetyt, Wysłane, Odeslané, Отправленные, " \
    "送信済み, 送信済みメール, 已发送, "                                                        \
    "Gesendete Nachrichten, Enviadas, Skickade objekt, Sendt post, Sendte elementer, "                        \
    "Elementy wysłane, Odeslaná pošta, Elküldött elemek, Gönderilmiş Öğeler, "                       \
    "Надіслані, 送信済みアイテム, 已发送邮件, 寄件備份, "                           \
    "보낸편지함, 보낸 편지함"

/* "Entwürfe" is left out, since it also means designs; real drafts in it are known by their flag.
 */
#define WF_DRAFTS_NAMES                                                                                \
    "Drafts, Draft, Brouillons, Borradores, Bozze, Rascunhos, Concepten, "                             \
    "Utkast, Kladder, Luonnokset, Kopie robocze, Koncepty, Черновики, 下書き, 草稿箱, " \
    "Templates, Vorlagen, Modèles, Plantillas, Modelli, Modelos, Sjablonen, Szablony, Шаблоны"

#define WF_ARCHIVE_NAMES                                                \
    "Archive, Archives, Archived, Archiv, Archivo, Archivio, Arquivo, " \
    "Archief, Arkiv, Arkisto, Archiwum, Архив, アーカイブ"

#define WF_ALL_MAIL_NAMES                                               \
    "All Mail, Alle Nachrichten, Tous les messages, Tutti i messaggi, " \
    "Alle e-mail, Вся почта"

#define WF_SHARED_NAMES \
    "Shared, Shared Folders, Public, Public Folders, Other Users, #shared, #public"

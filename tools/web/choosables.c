#include "tools/web/choosables.h"

const WfChoosable wf_choosables[WF_CHOOSABLES] = {
    [WF_CHOOSE_BOLDNESS] = {"boldness",
                            "How bold",
                            {{"careful", "Careful", "Files less, and is very seldom wrong."},
                             {"normal", "Normal", "Files mail when it is quite sure."},
                             {"bold", "Bold", "Files more, and is wrong more often."}}},
    [WF_CHOOSE_WHEN] = {"when",
                        "When to file",
                        {{"arrival", "At once", "Mail is filed as it arrives."},
                         {"read", "Once read",
                          "Mail comes to the inbox, and is filed a day after you have read it."}}},
    [WF_CHOOSE_SUMMARY] =
        {"summary",
         "Summary of filed mail",
         {{"daily", "Daily", "One message a day lists what was filed and is still unread."},
          {"weekly", "Weekly", "One message a week lists what was filed and is still unread."},
          {"off", "Off", "You get no summary."}}},
};

/* The commands of whyfolder itself. Each file of commands/ defines one, or one family. */
#pragma once

#include "tools/command.h"

extern const WfCommand wf_command_import;
extern const WfCommand wf_command_status;
extern const WfCommand wf_command_classify;
extern const WfCommand wf_command_evaluate;
extern const WfCommand wf_command_explain;
extern const WfCommand wf_command_recent;
extern const WfCommand wf_command_trend;
extern const WfCommand wf_command_learn;
extern const WfCommand wf_command_keyword_add;
extern const WfCommand wf_command_keyword_stronger;
extern const WfCommand wf_command_keyword_weaker;
extern const WfCommand wf_command_keyword_against;
extern const WfCommand wf_command_keyword_ignore;
extern const WfCommand wf_command_keyword_remove;
extern const WfCommand wf_command_keyword_list;
extern const WfCommand wf_command_keyword_suggest;
extern const WfCommand wf_command_rule_add;
extern const WfCommand wf_command_rule_remove;
extern const WfCommand wf_command_rule_move;
extern const WfCommand wf_command_rule_list;
extern const WfCommand wf_command_rule_suggest;
extern const WfCommand wf_command_group_add;
extern const WfCommand wf_command_group_remove;
extern const WfCommand wf_command_group_list;
extern const WfCommand wf_command_cotrain;
extern const WfCommand wf_command_filing;
extern const WfCommand wf_command_concept;
extern const WfCommand wf_command_set;
extern const WfCommand wf_command_history;
extern const WfCommand wf_command_undo;
extern const WfCommand wf_command_forget;
extern const WfCommand wf_command_filter;
extern const WfCommand wf_command_stamp;
extern const WfCommand wf_command_where;
extern const WfCommand wf_command_folders;
extern const WfCommand wf_command_doctor;
extern const WfCommand wf_command_inspect;
extern const WfCommand wf_command_method;
extern const WfCommand wf_command_rebuild;
extern const WfCommand wf_command_dump;
extern const WfCommand wf_command_restore;
extern const WfCommand wf_command_sort;
extern const WfCommand wf_command_moves;
extern const WfCommand wf_command_compact;
extern const WfCommand wf_command_users_add;
extern const WfCommand wf_command_users_list;
extern const WfCommand wf_command_users_import;
extern const WfCommand wf_command_users_rename;
extern const WfCommand wf_command_users_remove;
extern const WfCommand wf_command_users_backup;
extern const WfCommand wf_command_users_restore;
extern const WfCommand wf_command_users_compact;
extern const WfCommand wf_command_web;

#ifndef PODPHYS_RULE_SETS_BOXES_SET_H
#define PODPHYS_RULE_SETS_BOXES_SET_H

#include "podphys/rule_set.h"

extern const pod_rule_set pod_boxes_rule_set;

#endif

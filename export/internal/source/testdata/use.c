/* Uses two policies in one program: the manual's, and that of the market. It is C and C++. */
#include <assert.h>
#include <math.h>
#include <stdio.h>

#include "example.c"
#include "big_policy.h"
#define BIG_POLICY_IMPLEMENTATION
#include "big_policy.h"
#include "big_policy.h"

int main(void) {
    static float blank[POLICY_OBSERVATION_SIZE], observation[BIG_POLICY_OBSERVATION_SIZE] = {1, 0, 0.5};
    static bool few[POLICY_ACTIONS], mask[BIG_POLICY_ACTIONS];
    static double all[BIG_POLICY_ACTIONS] = {7};
    assert(choose(blank, few) == -1);
    few[2] = true;
    assert(choose(blank, few) == 2);

    double value = big_policy_evaluate(observation, mask, all);
    assert(all[0] == 0 && value == big_policy_evaluate_legal(observation, NULL, 0, NULL));

    const int legal[] = {BIG_POLICY_ACTIONS - 1, 0, 300};
    double listed[3];
    for (int i = 0; i < 3; i++) mask[legal[i]] = true;
    assert(big_policy_evaluate(observation, mask, all) == value && big_policy_evaluate_legal(observation, legal, 3, listed) == value);
    for (int i = 0; i < 3; i++) assert(listed[i] > 0 && fabs(listed[i] - all[legal[i]]) < 1e-12);

    const int repeated[] = {legal[0], legal[0], legal[1], legal[2], legal[1]};
    double once[5];
    big_policy_evaluate_legal(observation, repeated, 5, once);
    assert(once[0] == listed[0] && once[1] == 0 && once[2] == listed[1] && once[3] == listed[2] && once[4] == 0);

    const double chances[] = {0, 0.25, 0.5, 0};
    assert(policy_sample(chances, 4, 0) == 1 && policy_sample(chances, 4, 0.25) == 2 && policy_sample(chances, 4, 1) == 2);

    printf("%s", BIG_POLICY_GAME);
    for (int a = 0; a < BIG_POLICY_ACTIONS; a++) printf("|%s", big_policy_action_names[a]);
    return 0;
}

/* trashgym as a library: load a policy, and ask it for moves.
 *
 * Every function may be called from any thread, and threads may share a policy. Text is UTF-8.
 * The library keeps no pointer that it is given. It cannot be unloaded, or used after fork().
 */
#ifndef TRASHGYM_H
#define TRASHGYM_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A loaded policy. 0 is none. Using one that has been freed is an error, not a crash. */
typedef uint64_t trashgym_policy;

/* Loads the bytes of a policy file, or returns 0.
 * level is "easy", "medium", "hard" or a strength like "0.4"; NULL is "hard".
 * temperature is 1 to play as trained, and 0 to always take the favourite move. */
trashgym_policy trashgym_load(const void *file, size_t size, const char *level, double temperature);

/* Returns the number of actions of the policy's game, or -1. */
int32_t trashgym_num_actions(trashgym_policy policy);

/* Returns the name of an action, or NULL. The text lasts as long as the program. */
const char *trashgym_action_name(trashgym_policy policy, int32_t action);

/* Returns a legal action for a view, which is JSON that ends in a zero byte, or returns -1.
 * The seed fixes the draw, so give each call another one: a counter will do.
 * probabilities, unless NULL, has room for capacity numbers, and gets one for each action.
 * value, unless NULL, gets the final reward that the policy expects for the seat.
 * After an error neither has changed. */
int32_t trashgym_act(trashgym_policy policy, const char *view, uint64_t seed,
                     double *probabilities, int32_t capacity, double *value);

/* Says why this thread's latest failed call failed, or is "" if none has.
 * The text lasts until the next failure on this thread, or the end of the thread. */
const char *trashgym_last_error(void);

/* Frees a policy. Calls under way are not disturbed. Freeing it again, or 0, does nothing. */
void trashgym_free(trashgym_policy policy);

#ifdef __cplusplus
}
#endif

#endif

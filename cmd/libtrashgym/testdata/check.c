/* check POLICY LEVEL TEMPERATURE VIEWS
 *
 * For each line of the file VIEWS, prints a line of JSON with the policy's answer. Then checks
 * that threads which share the policy get the same answers, and that misuse gets an error.
 */
#include <assert.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "trashgym.h"

enum { MAX_VIEWS = 1000, MAX_ACTIONS = 256, THREADS = 4 };

struct answer {
    double value, probabilities[MAX_ACTIONS];
    int64_t action;
};

static trashgym_policy policy;
static char *views[MAX_VIEWS];
static struct answer answers[MAX_VIEWS];
static int count;
static pthread_barrier_t all_failed;

static char *read_file(const char *path, size_t *size) {
    FILE *file = fopen(path, "rb");
    assert(file && fseek(file, 0, SEEK_END) == 0);
    *size = (size_t)ftell(file);
    rewind(file);
    char *data = calloc(*size + 1, 1);
    assert(fread(data, 1, *size, file) == *size && fclose(file) == 0);
    return data;
}

static int said(const char *phrase) {
    if (strstr(trashgym_last_error(), phrase)) return 1;
    fprintf(stderr, "the error is \"%s\", want \"%s\"\n", trashgym_last_error(), phrase);
    return 0;
}

static struct answer ask(int i) {
    struct answer a = {0};
    a.action = trashgym_act(policy, views[i], (uint64_t)i, a.probabilities, MAX_ACTIONS, &a.value);
    return a;
}

static void *share(void *number) {
    char field[16], view[32];
    assert(*trashgym_last_error() == '\0');
    snprintf(field, sizeof field, "thread%d", (int)(intptr_t)number);
    snprintf(view, sizeof view, "{\"%s\": 0}", field);
    assert(trashgym_act(policy, view, 0, NULL, 0, NULL) == -1);
    pthread_barrier_wait(&all_failed);
    for (int i = 0; i < count; i++) {
        struct answer a = ask(i);
        assert(memcmp(&a, &answers[i], sizeof a) == 0);
    }
    assert(said(field));
    return NULL;
}

static void check_threads(void) {
    pthread_t threads[THREADS];
    pthread_barrier_init(&all_failed, NULL, THREADS);
    for (intptr_t i = 0; i < THREADS; i++) assert(pthread_create(&threads[i], NULL, share, (void *)i) == 0);
    for (int i = 0; i < THREADS; i++) assert(pthread_join(threads[i], NULL) == 0);
}

static void check_misuse(const char *file, size_t size) {
    double one = 7;
    assert(!trashgym_load(NULL, size, NULL, 1) && said("NULL"));
    assert(!trashgym_load(file, 0, NULL, 1) && said("cut short"));
    assert(!trashgym_load(file, size - 1, NULL, 1) && said("cut short"));
    assert(!trashgym_load(file, SIZE_MAX, NULL, 1) && said("limit"));
    assert(!trashgym_load(file, size, "eesy", 1) && said("\"easy\""));
    assert(!trashgym_load(file, size, "", 1) && said("level"));
    assert(!trashgym_load(file, size, NULL, -1) && said("temperature"));
    assert(trashgym_load(file, size, NULL, 1) > policy);
    assert(trashgym_act(policy, views[0], 0, NULL, 0, NULL) == answers[0].action);
    assert(trashgym_act(policy, NULL, 0, NULL, 0, NULL) == -1 && said("NULL"));
    assert(trashgym_act(policy, "", 0, NULL, 0, NULL) == -1 && said("not valid JSON"));
    assert(trashgym_act(policy, "{}", 0, NULL, 0, &one) == -1 && said("rules is missing"));
    assert(trashgym_act(policy, views[0], 0, &one, 1, &one) == -1 && said("capacity") && one == 7);
    assert(!trashgym_action_name(policy, -1) && said("action is -1"));
    assert(!trashgym_action_name(policy, trashgym_num_actions(policy)));
    trashgym_free(policy);
    trashgym_free(policy);
    trashgym_free(0);
    assert(trashgym_act(policy, views[0], 0, NULL, 0, NULL) == -1 && said("freed"));
    assert(trashgym_num_actions(0) == -1 && said("handle 0"));
}

int main(int argc, char **argv) {
    assert(argc == 5);
    size_t size;
    char *lines = read_file(argv[4], &size), *file = read_file(argv[1], &size);
    policy = trashgym_load(file, size, argv[2], atof(argv[3]));
    assert(policy || said("none"));
    for (char *line = strtok(lines, "\n"); line && count < MAX_VIEWS; line = strtok(NULL, "\n"), count++) {
        views[count] = line;
        struct answer a = answers[count] = ask(count);
        assert(a.action >= 0 || said("none"));
        printf("{\"action\": %d, \"name\": \"%s\", \"value\": %.17g, \"probabilities\": ", (int)a.action,
               trashgym_action_name(policy, (int32_t)a.action), a.value);
        for (int i = 0; i < trashgym_num_actions(policy); i++) printf("%c%.17g", i ? ',' : '[', a.probabilities[i]);
        puts("]}");
    }
    check_threads();
    check_misuse(file, size);
    return 0;
}

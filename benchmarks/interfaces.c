/* Plays the script of benchmarks/interfaces.py through the C interface, and times each frame. */
#include <time.h>

#include "tdg.h"

enum { HOVER, PRESS, MOVE, RELEASE };

static double seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

void play(tdg_session *session, const double *rows, double *costs, int64_t count, int64_t progress, int64_t confirm) {
    tdg_event event;
    char name[TDG_MOST_NAME_BYTES + 1];
    for (int64_t i = 0; i < count; i++) {
        const double *row = rows + 4 * i, began = seconds();
        if (row[0] == PRESS) tdg_begin_stroke(session, 0, 0);
        tdg_push(session, 0, row[1], row + 2);
        if (row[0] == RELEASE) tdg_end_stroke(session, 0, 0);
        tdg_update(session, row[1], 0);
        while (tdg_next_event(session, &event) > 0) {
            if (!confirm || event.kind != TDG_EVENT_GESTURE) continue;
            tdg_gesture_name(session, event.gesture, name, sizeof name);
            tdg_confirm_last(session, name, 0);
        }
        if (progress) tdg_progress(session, 0, 0, 0);
        costs[i] = seconds() - began;
    }
}

/* Plays a stream through the C interface, for benchmarks/core.py to time. */
#include "tdg.h"

void play(tdg_session *session, const double *times, const double *points, int64_t count, int64_t dimensions) {
    tdg_event event;
    for (int64_t i = 0; i < count; i++) {
        tdg_push(session, 0, times[i], points + i * dimensions);
        if (tdg_update(session, times[i], 0) > 0)
            while (tdg_next_event(session, &event) > 0) {}
    }
}

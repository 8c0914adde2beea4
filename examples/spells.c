/* Teaches two gestures, then finds one in a stroke and one in a stream. docs/c.md says how to build it. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "tdg.h"

enum { MOUSE = 1, POINTS = 60 };
static const double TURN = 6.283185307179586;

static int64_t check(int64_t result) {
    if (result < 0) {
        fprintf(stderr, "tdg error %d\n", (int)result);
        exit(1);
    }
    return result;
}

/* Call this once a frame, with or without input. */
static void end_frame(tdg_session *session, double now) {
    tdg_event event;
    char name[TDG_MOST_NAME_BYTES + 1];
    check(tdg_update(session, now, 0));
    while (check(tdg_next_event(session, &event))) {
        if (event.kind != TDG_EVENT_GESTURE) continue;
        check(tdg_gesture_name(session, event.gesture, name, sizeof name));
        printf("%s: %s, %.0f%% sure\n", event.drawn ? "stroke" : "stream", name, 100 * event.confidence);
    }
}

int main(void) {
    double circle[POINTS][2], check_mark[3][2] = {{0, 50}, {30, 90}, {100, 0}}, now = 0;
    for (int i = 0; i < POINTS; i++) {
        circle[i][0] = 100 * cos(TURN * i / (POINTS - 1));
        circle[i][1] = 100 * sin(TURN * i / (POINTS - 1));
    }

    tdg_config config;
    tdg_session *session;
    check(tdg_defaults(&config, TDG_DEVICE_POINTER, 2));
    check(tdg_open_session(&config, &session));

    check(tdg_begin_pack(session, 1));
    check(tdg_add_gesture(session, "circle", 0));
    check(tdg_add_example(session, circle[0], NULL, POINTS, NULL, 0));
    check(tdg_add_gesture(session, "check", 0));
    check(tdg_add_example(session, check_mark[0], NULL, 3, NULL, 0));
    check(tdg_swap(session));
    check(tdg_hurry(session, INFINITY)); /* or leave it to the spare time of the frames */

    /* With the button held, a larger check mark somewhere else. */
    double drawn[3][2] = {{400, 300}, {455, 385}, {610, 195}};
    check(tdg_begin_stroke(session, MOUSE, 0));
    for (int i = 0; i < 3; i++) check(tdg_push(session, MOUSE, now += 0.1, drawn[i]));
    check(tdg_end_stroke(session, MOUSE, 0));
    end_frame(session, now);

    /* With no button, an oval, and then a second of rest. */
    for (int frame = 0; frame < 2 * POINTS; frame++) {
        now += 1.0 / 60;
        if (frame < POINTS) {
            double point[2] = {300 + 1.1 * circle[frame][0], 200 + circle[frame][1]};
            check(tdg_push(session, MOUSE, now, point));
        }
        end_frame(session, now);
    }
    return (int)tdg_close_session(session);
}

/* tdg.h: the C interface of tdg-runtime's core. docs/c.md is its guide.
 *
 * Every function returns 0 or a count if it succeeds, and a negative TDG_ERROR_ code if it fails.
 * A pointer may be null only where it is marked so. Nothing that is passed in is kept after the call.
 * Names in `backticks` are those here, without their prefix.
 *
 * `python -m toolchain header` writes this file from tdg_runtime/core/api/ and interface.py.
 */
#ifndef TDG_H
#define TDG_H

#include <stdint.h>

#ifndef TDG_API
#define TDG_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct tdg_session tdg_session;
typedef struct tdg_filter tdg_filter;


/* What a call returns if it fails. The session is then as it was, and can go on. */
/* A pointer is null, or a number is out of its range. */
#define TDG_ERROR_ARGUMENT (-1)
/* An allocation failed. A pack that was being learned is given up, or an event is lost. */
#define TDG_ERROR_MEMORY (-2)
/* A `MOST_` limit would be exceeded. */
#define TDG_ERROR_LIMIT (-3)
/* The call needs another before it, such as `begin_pack` or `begin_stroke`. */
#define TDG_ERROR_ORDER (-4)
/* An example has no usable points, or does not move. */
#define TDG_ERROR_NO_MOVEMENT (-5)
/* The device's points are not in a plane or in space, so they cannot be turned or mirrored. */
#define TDG_ERROR_CANNOT_TURN (-6)
/* A bug in the core. Please report it. */
#define TDG_ERROR_INTERNAL (-7)

/* Limits */
#define TDG_MOST_DIMENSIONS 512
#define TDG_MOST_EXAMPLES 20000
/* Templates in one pack. An example makes one for each way that its options allow. */
#define TDG_MOST_TEMPLATES 50000
/* Points in one example. */
#define TDG_MOST_POINTS 100000
/* Points of ordinary movement in one pack. */
#define TDG_MOST_ORDINARY 500000
/* Points in one call. */
#define TDG_MOST_CLASSIFIED 10000000
#define TDG_MOST_NAME_BYTES 800
#define TDG_MOST_SOURCES 256
/* A sample with a coordinate this large is skipped as faulty, like one with NaN. */
#define TDG_LARGEST 1000000000000000.0
/* A path no longer than this has no movement. */
#define TDG_SHORTEST 1e-09
/* The highest value that `running_scores` gives. */
#define TDG_WORST_SCORE 4.0
/* The confidence of a score that equals its threshold. Anything less is rejected. */
#define TDG_ACCEPTED 0.5
/* Points that `get_guess` gives for the remainder of an unfinished gesture. */
#define TDG_REST_POINTS 49

/* Devices */
#define TDG_DEVICE_POINTER 0
#define TDG_DEVICE_CONTROLLER 1
#define TDG_DEVICE_ROTATION 2
#define TDG_DEVICE_SKELETON 3
#define TDG_DEVICE_HAND 4
#define TDG_DEVICE_INERTIAL 5
#define TDG_DEVICE_GENERIC 6

/* Methods */
#define TDG_MATCHER_JACKKNIFE 0
#define TDG_MATCHER_PENNY_PINCHER 1
#define TDG_COST_INNER_PRODUCT 0
#define TDG_COST_EUCLIDEAN 1
#define TDG_SYNTHESISER_GPSR 0
#define TDG_SYNTHESISER_WARP 1
#define TDG_COUNT_RULE_REALISM 0
#define TDG_COUNT_RULE_SCORES 1
#define TDG_NEGATIVES_MINCER 0
#define TDG_NEGATIVES_SPLICE 1
#define TDG_THRESHOLD_RULE_SPREAD 0
#define TDG_THRESHOLD_RULE_VKM 1
#define TDG_SPOTTER_MACHETE 0
#define TDG_SPOTTER_STEPS 1
#define TDG_SPOTTER_BOTH 2
#define TDG_FILTER_EXPONENTIAL 0
#define TDG_FILTER_DOUBLE_EXPONENTIAL 1
#define TDG_FILTER_MOVING_AVERAGE 2
#define TDG_FILTER_KALMAN 3
#define TDG_FILTER_ONE_EURO 4

/* A pack's strictness: how many times as bad a missed gesture is as a false one */
#define TDG_BETA_VERY_STRICT 0.2
#define TDG_BETA_STRICT 0.45
#define TDG_BETA_NORMAL 1.0
#define TDG_BETA_FORGIVING 2.2
#define TDG_BETA_VERY_FORGIVING 5.0

/* A gesture's options: flags that can be combined */
#define TDG_OPTION_ANY_ROTATION 1
#define TDG_OPTION_ANY_DIRECTION 2
#define TDG_OPTION_ANY_START 4
#define TDG_OPTION_EITHER_HAND 8
#define TDG_OPTION_SIZE_MATTERS 16
#define TDG_OPTION_HELD 32
/* With neither `OPTION_HELD` nor this, the examples decide whether a gesture is a held pose. */
#define TDG_OPTION_NOT_HELD 64

/* Kinds of event */
#define TDG_EVENT_GESTURE 0
/* A drawing that was rejected. Its gesture is the nearest, or -1 for a tap. */
#define TDG_EVENT_NO_GESTURE 1
/* A source's times run far faster than seconds, as milliseconds do. */
#define TDG_EVENT_CLOCK_TOO_FAST 2
#define TDG_EVENT_CLOCK_TOO_SLOW 3
/* A source's times are not on the clock that `update` is given. */
#define TDG_EVENT_CLOCKS_APART 4
/* A single click, sent once no second click has followed, and after its own `EVENT_NO_GESTURE`. */
#define TDG_EVENT_TAP 5
#define TDG_EVENT_DOUBLE_TAP 6
/* Sent while the pointer is still down. Taps, double taps and long presses have one sample each. */
#define TDG_EVENT_LONG_PRESS 7
/* The drawing that `record` asked for. */
#define TDG_EVENT_EXAMPLE 8
/* Sent instead of `EVENT_EXAMPLE` if the drawing was only a click. */
#define TDG_EVENT_NO_EXAMPLE 9

/* How a session works. Fill it with `defaults`, then change what you need.
 *
 * The fields from `matcher` on, apart from `slant`, are the settings in docs/api.md. */
typedef struct {
    int64_t device;
    /* Coordinates in a point. */
    int64_t dimensions;
    /* Whether drawings are recognised. `begin_stroke`, `classify` and `rank` need it. */
    int64_t strokes;
    /* Whether points outside a stroke are searched for gestures. */
    int64_t streams;
    /* Whether a stroke waits for further strokes even if every gesture in the pack has only one. */
    int64_t always_join;
    /* Seconds that `update` may use in each frame, or infinity. */
    double budget;
    /* Samples of one source that may wait for a later frame. Past that, the oldest are dropped. */
    int64_t max_backlog;
    /* How many sources are allocated in advance. More are allocated when needed. */
    int64_t sources;
    /* Whether each source stamps its samples by a clock of its own. */
    int64_t own_clocks;
    /* The address of a `double (*)(void)` that returns seconds, to time the budget; 0 for the
     * system's clock. */
    int64_t clock;
    int64_t matcher;
    int64_t cost;
    int64_t resample_count;
    double band;
    double shape_weight;
    double stretch;
    int64_t corrections;
    /* 0 to learn it. */
    double threshold;
    double inflation;
    /* 0 to use the pack's strictness. */
    double beta;
    int64_t synthesiser;
    int64_t count_rule;
    int64_t negatives;
    int64_t filter;
    /* -1 to tune it automatically. */
    double smoothing;
    double start_angle;
    double min_size;
    double heading;
    int64_t mirrored;
    /* How far synthetic variants are turned and sheared. 0 is the published method. */
    double slant;
    double corner_weight;
    int64_t threshold_rule;
    int64_t spotter;
} tdg_config;

typedef struct {
    /* Its index in the pack, or -1 for none. */
    int64_t gesture;
    /* The index of the nearest example among the gesture's. */
    int64_t example;
    /* 0 for exactly the shape of an example. Higher is less alike. */
    double score;
    /* From 0 to 1. It does not depend on the other gestures' scores. */
    double confidence;
    /* The worst score that is accepted. */
    double threshold;
    /* Points left out for being NaN or infinite. */
    int64_t skipped;
} tdg_match;

/* `gesture`, `example`, `score` and `confidence` mean the same as in a match. */
typedef struct {
    int64_t kind;
    int64_t source;
    int64_t gesture;
    int64_t example;
    double score;
    double confidence;
    /* 1 for strokes, and 0 for a stretch of continuous input. */
    int64_t drawn;
    /* The number of its samples, which `event_samples` copies. */
    int64_t count;
    /* How many strokes it has after the first. */
    int64_t breaks;
    /* With `EVENT_CLOCKS_APART`, the seconds by which the samples are ahead. */
    double offset;
} tdg_event;

/* How a gesture was made. */
typedef struct {
    double x;
    /* The middle of its bounding box, in its first two coordinates. */
    double y;
    /* The diagonal of that box. */
    double size;
    /* Degrees by which it is turned from its example: from x towards y, or in 3D z towards x. */
    double angle;
    /* The length of its path over its time, or 0 if it took none. */
    double speed;
    /* From 0 to 1, where 1 is exactly the shape of an example. Strictness does not affect it. */
    double neatness;
    double seconds;
} tdg_measures;

/* What an unfinished movement may become. */
typedef struct {
    int64_t gesture;
    /* How much of its path has been covered, from 0 to 1. */
    double share;
    double confidence;
    /* Points written to `get_guess`'s `rest`: `REST_POINTS` for plain 2D or 3D input, otherwise
     * 0. */
    int64_t rest;
} tdg_guess;

typedef struct {
    /* Samples that wait for a later frame. */
    int64_t backlog;
    /* Samples lost so far because too many waited. */
    int64_t dropped;
    /* Samples left out so far for being NaN or infinite. */
    int64_t skipped;
    int64_t sources;
    /* How many hands have a drawing that waits for another stroke. */
    int64_t drawings;
    /* 1 while a swap or a confirmation has not yet taken effect. */
    int64_t learning;
    /* Goes up by one each time a newly learned pack takes effect. Gestures' indices may then
     * change. */
    int64_t generation;
} tdg_stats;

/* The size of an example, for `example_samples`. */
typedef struct {
    int64_t count;
    int64_t breaks;
    int64_t timed;
} tdg_size;

/* ---- Sessions ---- */

/* Fill `config` for one of the `DEVICE_` kinds, whose points have `dimensions` coordinates. */
TDG_API int64_t tdg_defaults(tdg_config *config, int64_t device, int64_t dimensions);

/* A session with no gestures. It serves one thread at a time, and shares nothing with others. */
TDG_API int64_t tdg_open_session(tdg_config *config, tdg_session **out);

/* Free the session and all that it holds. */
TDG_API int64_t tdg_close_session(tdg_session *session);

/* Fill `stats`. */
TDG_API int64_t tdg_get_stats(tdg_session *session, tdg_stats *stats);

/* ---- Packs ---- */

/* Start to describe a pack. `beta` is how many times as bad a miss is as a false gesture: see
 * `BETA_`. */
TDG_API int64_t tdg_begin_pack(tdg_session *session, double beta);

/* Add a gesture, which needs at least one example. `options` is a sum of `OPTION_` flags. */
TDG_API int64_t tdg_add_gesture(tdg_session *session, const char *name, int64_t options);

/* Add `count` samples as an example of the last gesture. They are copied.
 *
 * `points` has each sample's coordinates in turn, and `times` their seconds. `breaks` has the
 * index at which each stroke after the first begins, in ascending order. */
TDG_API int64_t tdg_add_example(tdg_session *session, const double *points,
    const double *times /* or null */, int64_t count, const int64_t *breaks /* or null */,
    int64_t break_count);

/* Add movement that holds no gesture, so that streams learn to ignore similar movement. */
TDG_API int64_t tdg_add_ordinary(tdg_session *session, const double *points,
    const double *times /* or null */, int64_t count);

/* Learn the pack that has been described, in the spare time of `update` or in `hurry`.
 *
 * The old pack stays in use until then, and no gesture is lost at the change. */
TDG_API int64_t tdg_swap(tdg_session *session);

/* Learn for up to this long now, or with infinity to the end. Returns 1 while there is more to
 * learn.
 *
 * A pack takes effect only once every event has been read. */
TDG_API int64_t tdg_hurry(tdg_session *session, double seconds);

/* Say that these samples were an attempt at the gesture `name`, so that it adapts to the player.
 *
 * Each gesture learns its latest three attempts. They survive a swap if it keeps its first
 * example. */
TDG_API int64_t tdg_confirm(tdg_session *session, const char *name, int64_t source,
    const double *points, const double *times /* or null */, int64_t count,
    const int64_t *breaks /* or null */, int64_t break_count);

/* As `confirm`, with the source's last gesture or rejected drawing that `next_event` gave. */
TDG_API int64_t tdg_confirm_last(tdg_session *session, const char *name, int64_t source);

/* Forget every attempt that was given to `confirm`. */
TDG_API int64_t tdg_forget_attempts(tdg_session *session);

/* Give each gesture of the pack in use a weight: 0 switches it off, and 2 doubles its threshold.
 *
 * A weight is 0 or from 0.01 to 100. Null switches all on. After a swap, gestures keep their
 * weights by name. */
TDG_API int64_t tdg_enable(tdg_session *session, const double *weights /* or null */,
    int64_t count);

/* The number of gestures in the pack in use. */
TDG_API int64_t tdg_gesture_count(tdg_session *session);

/* Copy a gesture's name, with its final 0, into `size` bytes. Returns its length. */
TDG_API int64_t tdg_gesture_name(tdg_session *session, int64_t gesture, char *name, int64_t size);

/* The number of a gesture's examples: its own, followed by the confirmed attempts learned so
 * far. */
TDG_API int64_t tdg_example_count(tdg_session *session, int64_t gesture);

/* Fill `size` for one example. */
TDG_API int64_t tdg_example_size(tdg_session *session, int64_t gesture, int64_t example,
    tdg_size *size);

/* Copy an example into arrays that are as long as `example_size` says. */
TDG_API int64_t tdg_example_samples(tdg_session *session, int64_t gesture, int64_t example,
    double *points, double *times, int64_t count, int64_t *breaks, int64_t break_count);

/* ---- Input ---- */

/* Add a sample, taken at `t` seconds. `source` is any number that names a finger or a
 * controller.
 *
 * Outside a stroke it is continuous input. One with NaN or infinity is skipped and counted. */
TDG_API int64_t tdg_push(tdg_session *session, int64_t source, double t, const double *point);

/* As `push`, for a device that only says how far it has moved, such as a captured mouse. */
TDG_API int64_t tdg_push_motion(tdg_session *session, int64_t source, double t,
    const double *motion);

/* Say where a source's player is, and by how many degrees they have turned, before each sample.
 *
 * The source's samples are then measured relative to that body. `place` has x, y and z, or only
 * x and y for 2D points. Null turns this off. */
TDG_API int64_t tdg_move_body(tdg_session *session, int64_t source,
    const double *place /* or null */, double heading);

/* Start a stroke, which gets the source's samples from here on. An unfinished one is dropped.
 *
 * Give all touches of one screen the same nonzero `surface`, so that nearby strokes can join in
 * one drawing. With 0, only strokes of the same source are joined. */
TDG_API int64_t tdg_begin_stroke(tdg_session *session, int64_t source, int64_t surface);

/* End a stroke. The next `update` recognises it, or waits for further strokes.
 *
 * Set `from_stick` for a gamepad's stick, whose first move out from the centre may be no part of
 * the gesture. */
TDG_API int64_t tdg_end_stroke(tdg_session *session, int64_t source, int64_t from_stick);

/* End a stroke without recognising it, and put it in `event`, for use as an example. */
TDG_API int64_t tdg_take_stroke(tdg_session *session, int64_t source, tdg_event *event);

/* With `on`, deliver the next drawing as an `EVENT_EXAMPLE`, to add to a pack. 0 cancels this.
 *
 * The drawing may have several strokes or fingers. It ends after a pause of 0.6 s. */
TDG_API int64_t tdg_record(tdg_session *session, int64_t on);

/* A finger has lifted or a pointer left. An open stroke is dropped, and no gesture spans the
 * gap. */
TDG_API int64_t tdg_end_source(tdg_session *session, int64_t source);

/* Drop the drawings that wait for another stroke, as when a game pauses. */
TDG_API int64_t tdg_drop_drawings(tdg_session *session);

/* Say by how many degrees a source's player has turned, and whether to swap their left and
 * right. */
TDG_API int64_t tdg_orient(tdg_session *session, int64_t source, double heading, int64_t mirrored);

/* Returns 0 once the session holds nothing about a source, so that its number can be reused. */
TDG_API int64_t tdg_knows_source(tdg_session *session, int64_t source);

/* ---- Events ---- */

/* Do a frame's work, and return how many events wait. Call it every frame, even without input.
 *
 * `now` is on the clock of `push`. `spent` is the seconds of the budget that the host has used
 * itself. */
TDG_API int64_t tdg_update(tdg_session *session, double now, double spent);

/* Fill `event` with the oldest unread event, and return 1. Returns 0 if there is none. */
TDG_API int64_t tdg_next_event(tdg_session *session, tdg_event *event);

/* Copy the samples of the last event read. The arrays' sizes must be its `count` and `breaks`. */
TDG_API int64_t tdg_event_samples(tdg_session *session, double *points, double *times,
    int64_t count, int64_t *breaks, int64_t break_count);

/* Fill `measures` for the last event read. Call it before the next `update`. */
TDG_API int64_t tdg_measure_event(tdg_session *session, tdg_measures *measures);

/* For debugging: as `next_event`, but with one of the gestures that a source may just have made. */
TDG_API int64_t tdg_candidate(tdg_session *session, int64_t source, int64_t index,
    tdg_event *event);

/* For each of the `count` gestures, a rough distance from a source's latest movement or open
 * stroke. */
TDG_API int64_t tdg_running_scores(tdg_session *session, int64_t source, double *scores,
    int64_t count);

/* ---- Progress ---- */

/* Work out what a source's movement or open stroke may become, and count the guesses.
 *
 * `among` has a 1 or a 0 for each of the `count` gestures. Null is all of them. */
TDG_API int64_t tdg_progress(tdg_session *session, int64_t source,
    const int64_t *among /* or null */, int64_t count);

/* As `progress`, for an unfinished stroke that the host has collected itself. */
TDG_API int64_t tdg_progress_of(tdg_session *session, int64_t source, const double *points,
    int64_t point_count, const int64_t *among /* or null */, int64_t count);

/* One result of the last `progress`, the likeliest first.
 *
 * `rest` needs room for `REST_POINTS` points, and gets the part of the gesture that is still to
 * come. */
TDG_API int64_t tdg_get_guess(tdg_session *session, int64_t index, tdg_guess *out,
    double *rest /* or null */);

/* ---- Classifying drawings that the host has collected itself ---- */

/* Recognise a drawing, allowing for the orientation of `source`.
 *
 * If `reject` is 0, any drawing that moves gets its nearest gesture, however poor the match. */
TDG_API int64_t tdg_classify(tdg_session *session, int64_t source, const double *points,
    int64_t count, const int64_t *breaks /* or null */, int64_t break_count, int64_t reject,
    tdg_match *match);

/* Score a drawing against every gesture. Returns how many results `ranked` has: 0 for a tap. */
TDG_API int64_t tdg_rank(tdg_session *session, int64_t source, const double *points, int64_t count,
    const int64_t *breaks /* or null */, int64_t break_count);

/* One result of the last `rank`, the best first. Read them before any other call. */
TDG_API int64_t tdg_ranked(tdg_session *session, int64_t index, tdg_match *match);

/* A drawing's distance to each of the pack's `examples`, in order. `classify` picks the lowest. */
TDG_API int64_t tdg_distances(tdg_session *session, int64_t source, const double *points,
    int64_t count, const int64_t *breaks /* or null */, int64_t break_count, double *out,
    int64_t examples);

/* ---- Single stages, outside the pipeline ---- */

/* Make a self-tuning filter of a `FILTER_` kind.
 *
 * It tunes itself to preserve the length of the path or, with `tracking`, the position. */
TDG_API int64_t tdg_open_filter(int64_t dimensions, int64_t kind, int64_t tracking,
    tdg_filter **out);

/* Free the filter. */
TDG_API int64_t tdg_close_filter(tdg_filter *filter);

/* Filter one sample. `out` gets the smoothed point, followed by the noise's standard deviation. */
TDG_API int64_t tdg_steady(tdg_filter *filter, const double *point, double *out);

/* Start afresh from the next point, keeping what is known of the device. */
TDG_API int64_t tdg_restart_filter(tdg_filter *filter);

/* Copy its state into `state`, if that is not null. Returns how many numbers that takes. */
TDG_API int64_t tdg_save_filter(tdg_filter *filter, double *state /* or null */, int64_t count);

/* Restore the state that `save_filter` copied from a filter of the same kind. */
TDG_API int64_t tdg_load_filter(tdg_filter *filter, const double *state, int64_t count);

/* `span` gets the start and the stop of the points without the idling at either end. */
TDG_API int64_t tdg_active_span(const double *points, int64_t count, int64_t dimensions,
    int64_t *span);

/* As `measure_event`, for samples that the host supplies. `example_count` may be 0. */
TDG_API int64_t tdg_measure(const double *points, int64_t count, const double *example,
    int64_t example_count, int64_t dimensions, double seconds, double score,
    tdg_measures *measures);

/* Vary a path by the `synthesiser` in `config`, and return how many points `out` got.
 *
 * `shares` gets each point's position along the original path, from 0 to 1. If `gpsr_points` is
 * 0, the `count_rule` chooses the number of points. */
TDG_API int64_t tdg_synthesise(tdg_config *config, const double *points, int64_t count,
    int64_t seed, int64_t gpsr_points, int64_t removals, double *out, double *shares,
    int64_t capacity);

/* For research: the first and last index of each stretch that Machete proposes. Returns how
 * many. */
TDG_API int64_t tdg_proposals(tdg_session *session, const double *points, int64_t count,
    int64_t *spans, int64_t capacity);

#ifdef __cplusplus
}
#endif

#endif

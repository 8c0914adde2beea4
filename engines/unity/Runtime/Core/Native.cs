// tdg.h documents these. `python -m toolchain header` writes this file from tdg_runtime/core/.
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Tdg
{
    public static class Native
    {
        // Not tdg, which Windows would take for this assembly, Tdg.dll.
        const string Library = "tdg_core";
        public const long ErrorArgument = -1;
        public const long ErrorMemory = -2;
        public const long ErrorLimit = -3;
        public const long ErrorOrder = -4;
        public const long ErrorNoMovement = -5;
        public const long ErrorCannotTurn = -6;
        public const long ErrorInternal = -7;
        public const long MostDimensions = 512;
        public const long MostExamples = 20000;
        public const long MostTemplates = 50000;
        public const long MostPoints = 100000;
        public const long MostOrdinary = 500000;
        public const long MostClassified = 10000000;
        public const long MostNameBytes = 800;
        public const long MostSources = 256;
        public const long EventGesture = 0;
        public const long EventNoGesture = 1;
        public const long EventClockTooFast = 2;
        public const long EventClockTooSlow = 3;
        public const long EventClocksApart = 4;
        public const long EventTap = 5;
        public const long EventDoubleTap = 6;
        public const long EventLongPress = 7;
        public const long EventExample = 8;
        public const long EventNoExample = 9;
        public static readonly Dictionary<string, long> Devices = new Dictionary<string, long>
        {
            { "pointer", 0 },
            { "controller", 1 },
            { "rotation", 2 },
            { "skeleton", 3 },
            { "hand", 4 },
            { "inertial", 5 },
            { "generic", 6 },
        };
        public static readonly Dictionary<string, double> Betas = new Dictionary<string, double>
        {
            { "very_strict", 0.2 },
            { "strict", 0.45 },
            { "normal", 1.0 },
            { "forgiving", 2.2 },
            { "very_forgiving", 5.0 },
        };
        public static readonly Dictionary<string, long> Options = new Dictionary<string, long>
        {
            { "any_rotation", 1 },
            { "any_direction", 2 },
            { "any_start", 4 },
            { "either_hand", 8 },
            { "size_matters", 16 },
            { "held", 32 },
            { "not_held", 64 },
        };
        [StructLayout(LayoutKind.Sequential)]
        public struct Config
        {
            public long device;
            public long dimensions;
            public long strokes;
            public long streams;
            public long always_join;
            public double budget;
            public long max_backlog;
            public long sources;
            public long own_clocks;
            public long clock;
            public long matcher;
            public long cost;
            public long resample_count;
            public double band;
            public double shape_weight;
            public double stretch;
            public long corrections;
            public double threshold;
            public double inflation;
            public double beta;
            public long synthesiser;
            public long count_rule;
            public long negatives;
            public long filter;
            public double smoothing;
            public double start_angle;
            public double min_size;
            public double heading;
            public long mirrored;
            public double slant;
            public double corner_weight;
            public long threshold_rule;
            public long spotter;
        }
        [StructLayout(LayoutKind.Sequential)]
        public struct Match
        {
            public long gesture;
            public long example;
            public double score;
            public double confidence;
            public double threshold;
            public long skipped;
        }
        [StructLayout(LayoutKind.Sequential)]
        public struct Event
        {
            public long kind;
            public long source;
            public long gesture;
            public long example;
            public double score;
            public double confidence;
            public long drawn;
            public long count;
            public long breaks;
            public double offset;
        }
        [StructLayout(LayoutKind.Sequential)]
        public struct Measures
        {
            public double x;
            public double y;
            public double size;
            public double angle;
            public double speed;
            public double neatness;
            public double seconds;
        }
        [StructLayout(LayoutKind.Sequential)]
        public struct Guess
        {
            public long gesture;
            public double share;
            public double confidence;
            public long rest;
        }
        [StructLayout(LayoutKind.Sequential)]
        public struct Stats
        {
            public long backlog;
            public long dropped;
            public long skipped;
            public long sources;
            public long drawings;
            public long learning;
            public long generation;
        }
        [StructLayout(LayoutKind.Sequential)]
        public struct Size
        {
            public long count;
            public long breaks;
            public long timed;
        }
        [DllImport(Library)] public static extern long tdg_defaults(ref Config @config, long @device, long @dimensions);
        [DllImport(Library)] public static extern long tdg_open_session(ref Config @config, out IntPtr session);
        [DllImport(Library)] public static extern long tdg_close_session(IntPtr session);
        [DllImport(Library)] public static extern long tdg_get_stats(IntPtr session, ref Stats @stats);
        [DllImport(Library)] public static extern long tdg_begin_pack(IntPtr session, double @beta);
        [DllImport(Library)] public static extern long tdg_add_gesture(IntPtr session, byte[] @name, long @options);
        [DllImport(Library)] public static extern long tdg_add_example(IntPtr session, double[] @points, double[] @times, long @count, long[] @breaks, long @break_count);
        [DllImport(Library)] public static extern long tdg_add_ordinary(IntPtr session, double[] @points, double[] @times, long @count);
        [DllImport(Library)] public static extern long tdg_swap(IntPtr session);
        [DllImport(Library)] public static extern long tdg_hurry(IntPtr session, double @seconds);
        [DllImport(Library)] public static extern long tdg_confirm(IntPtr session, byte[] @name, long @source, double[] @points, double[] @times, long @count, long[] @breaks, long @break_count);
        [DllImport(Library)] public static extern long tdg_confirm_last(IntPtr session, byte[] @name, long @source);
        [DllImport(Library)] public static extern long tdg_forget_attempts(IntPtr session);
        [DllImport(Library)] public static extern long tdg_enable(IntPtr session, double[] @weights, long @count);
        [DllImport(Library)] public static extern long tdg_gesture_count(IntPtr session);
        [DllImport(Library)] public static extern long tdg_gesture_name(IntPtr session, long @gesture, [Out] byte[] @name, long @size);
        [DllImport(Library)] public static extern long tdg_example_count(IntPtr session, long @gesture);
        [DllImport(Library)] public static extern long tdg_example_size(IntPtr session, long @gesture, long @example, ref Size @size);
        [DllImport(Library)] public static extern long tdg_example_samples(IntPtr session, long @gesture, long @example, [Out] double[] @points, [Out] double[] @times, long @count, [Out] long[] @breaks, long @break_count);
        [DllImport(Library)] public static extern long tdg_push(IntPtr session, long @source, double @t, double[] @point);
        [DllImport(Library)] public static extern long tdg_push_motion(IntPtr session, long @source, double @t, double[] @motion);
        [DllImport(Library)] public static extern long tdg_move_body(IntPtr session, long @source, double[] @place, double @heading);
        [DllImport(Library)] public static extern long tdg_begin_stroke(IntPtr session, long @source, long @surface);
        [DllImport(Library)] public static extern long tdg_end_stroke(IntPtr session, long @source, long @from_stick);
        [DllImport(Library)] public static extern long tdg_take_stroke(IntPtr session, long @source, ref Event @event);
        [DllImport(Library)] public static extern long tdg_record(IntPtr session, long @on);
        [DllImport(Library)] public static extern long tdg_end_source(IntPtr session, long @source);
        [DllImport(Library)] public static extern long tdg_drop_drawings(IntPtr session);
        [DllImport(Library)] public static extern long tdg_orient(IntPtr session, long @source, double @heading, long @mirrored);
        [DllImport(Library)] public static extern long tdg_knows_source(IntPtr session, long @source);
        [DllImport(Library)] public static extern long tdg_update(IntPtr session, double @now, double @spent);
        [DllImport(Library)] public static extern long tdg_next_event(IntPtr session, ref Event @event);
        [DllImport(Library)] public static extern long tdg_event_samples(IntPtr session, [Out] double[] @points, [Out] double[] @times, long @count, [Out] long[] @breaks, long @break_count);
        [DllImport(Library)] public static extern long tdg_measure_event(IntPtr session, ref Measures @measures);
        [DllImport(Library)] public static extern long tdg_candidate(IntPtr session, long @source, long @index, ref Event @event);
        [DllImport(Library)] public static extern long tdg_running_scores(IntPtr session, long @source, [Out] double[] @scores, long @count);
        [DllImport(Library)] public static extern long tdg_progress(IntPtr session, long @source, long[] @among, long @count);
        [DllImport(Library)] public static extern long tdg_progress_of(IntPtr session, long @source, double[] @points, long @point_count, long[] @among, long @count);
        [DllImport(Library)] public static extern long tdg_get_guess(IntPtr session, long @index, ref Guess @out, [Out] double[] @rest);
        [DllImport(Library)] public static extern long tdg_classify(IntPtr session, long @source, double[] @points, long @count, long[] @breaks, long @break_count, long @reject, ref Match @match);
        [DllImport(Library)] public static extern long tdg_rank(IntPtr session, long @source, double[] @points, long @count, long[] @breaks, long @break_count);
        [DllImport(Library)] public static extern long tdg_ranked(IntPtr session, long @index, ref Match @match);
        [DllImport(Library)] public static extern long tdg_distances(IntPtr session, long @source, double[] @points, long @count, long[] @breaks, long @break_count, [Out] double[] @out, long @examples);
    }
}

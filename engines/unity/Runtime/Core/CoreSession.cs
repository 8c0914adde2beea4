using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;

namespace Tdg
{
    /// <summary>The core's session, with names in place of numbers. It passes only numbers and arrays, as IL2CPP needs.</summary>
    public abstract class CoreSession : GestureClient
    {
        const double ProgressInterval = 1.0 / 30; // seconds between progress events, as from tdg bridge
        const double Stalled = 2; // seconds without a point, after which a source reports no progress

        /// <summary>Whether a new pack, or a confirmed attempt, has yet to take effect.</summary>
        public bool Learning { get; private set; }
        /// <summary>Gets the samples of every drawing that is named or rejected.</summary>
        public Action<Samples> OnDrawing;

        readonly double budgetMs;
        readonly Dictionary<string, long> numbers = new Dictionary<string, long>();
        readonly Dictionary<long, string> sources = new Dictionary<long, string>();
        // While watching: when each source last gave a point, and which have made any progress.
        readonly Dictionary<string, double> moved = new Dictionary<string, double>();
        readonly HashSet<string> underWay = new HashSet<string>();
        IntPtr session;
        IDictionary<string, float> weights;
        string[] names = new string[0];
        double[] sample;
        string device;
        bool yUp;
        long generation, lastNumber;
        double progressTold;

        protected CoreSession(double budgetMs) { this.budgetMs = budgetMs; }

        ~CoreSession() { Close(); }

        public override void BeginStroke(string source)
        {
            if (Connected) Check(Native.tdg_begin_stroke(session, Number(source), IsTouch(source) ? 1 : 0), "Could not begin a stroke.");
        }

        public override void SendPoint(string source, params float[] point)
        {
            if (!Connected) return;
            if (point.Length != Dimensions)
            {
                Complain($"The pack's points have {Dimensions} coordinates, but {source} has {point.Length}.");
                return;
            }
            for (var i = 0; i < point.Length; i++) sample[i] = i == 1 ? point[i] * Down(source) : point[i];
            var now = Clock();
            Check(Native.tdg_push(session, Number(source), now, sample), "Could not take a point.");
            if (Watching) moved[source] = now;
        }

        public override void EndStroke(string source) { if (Connected) Native.tdg_end_stroke(session, Number(source), 0); }

        public override void Leave(string source) { if (Connected) Native.tdg_end_source(session, Number(source)); }

        public override void DropDrawings() { if (Connected) Native.tdg_drop_drawings(session); }

        public override void Weigh(IDictionary<string, float> chosen)
        {
            weights = chosen == null ? null : new Dictionary<string, float>(chosen);
            if (session == IntPtr.Zero) return;
            // Rounded, since 0.01f is under 0.01 as a double.
            var listed = weights == null ? null : names.Select(name => weights.ContainsKey(name) ? Math.Round(weights[name], 6) : 0).ToArray();
            Check(Native.tdg_enable(session, listed, names.Length), "A weight must be 0, or from 0.01 to 100.");
        }

        public override void Confirm(string gesture, string source)
        {
            if (Connected) Learning |= Check(Native.tdg_confirm_last(session, Text(gesture), Number(source)), "Could not confirm.");
        }

        public override void Orient(string source, float heading, bool mirrored = false)
        {
            if (Connected) Check(Native.tdg_orient(session, Number(source), heading, mirrored ? 1 : 0), "Could not orient a source.");
        }

        public override void MoveBody(string source, float heading, params float[] place)
        {
            if (!Connected) return;
            var axes = place.Length == 0 ? null : new double[3];
            if (axes != null) Array.Copy(place, axes, Math.Min(place.Length, 3));
            Check(Native.tdg_move_body(session, Number(source), axes, heading), "Could not move a body.");
        }

        public override void RecordExample(string gesture)
        {
            Recording = gesture;
            if (Connected) Native.tdg_record(session, gesture == "" ? 0 : 1);
        }

        /// <summary>The name and the confidence of each gesture for some samples, the best first.</summary>
        public List<Gesture> Rank(Samples drawing)
        {
            var matches = new List<Gesture>();
            var fits = Connected && drawing.Dimensions == Dimensions;
            var count = fits ? Native.tdg_rank(session, 0, drawing.Points, drawing.Count, drawing.Breaks, drawing.Breaks.Length) : 0;
            for (var match = new Native.Match(); matches.Count < count;)
            {
                Native.tdg_ranked(session, matches.Count, ref match);
                matches.Add(new Gesture { Name = names[match.gesture], Confidence = (float)match.confidence });
            }
            return matches;
        }

        /// <summary>Finishes learning now, beyond the budget.</summary>
        public void Hurry()
        {
            while (Learning && !Disposed)
            {
                ReadEvents();
                Check(Native.tdg_hurry(session, double.PositiveInfinity), "Could not learn the pack.");
                FollowLearning();
            }
        }

        public override void Dispose()
        {
            base.Dispose();
            Close();
            GC.SuppressFinalize(this);
        }

        /// <summary>Gets the drawing that RecordExample asked for, or null for a click.</summary>
        protected abstract void OnExample(Samples drawing);

        /// <summary>Starts learning a pack, plus the examples of another. The old pack is used until that is done.</summary>
        protected void Swap(PackFile pack, PackFile more)
        {
            var axes = Math.Max(pack.Dimensions, more.Dimensions);
            if (axes == 0) axes = pack.Device == "pointer" ? 2 : 3;
            var fresh = pack.Device != device || axes != Dimensions;
            if (Disposed || (fresh && !Open(pack.Device, axes))) return;
            yUp = axes == 2 && pack.YUp;
            Learning |= Upload(pack, more);
            if (!fresh) return;
            Hurry();
            Connected = generation > 0;
        }

        protected override void Update(double now)
        {
            if (session == IntPtr.Zero) return;
            var waiting = Native.tdg_update(session, now, 0);
            if (Learning) FollowLearning();
            if (waiting != 0 && Check(waiting, "Could not recognise.")) ReadEvents();
            if (Watching && now - progressTold >= ProgressInterval) FollowProgress(now);
        }

        bool Open(string kind, int axes)
        {
            var config = new Native.Config();
            var opened = IntPtr.Zero;
            var code = Native.tdg_defaults(ref config, Native.Devices[kind], axes);
            config.budget = budgetMs / 1000;
            config.sources = 4;
            if (!Check(code < 0 ? code : Native.tdg_open_session(ref config, out opened), $"A {kind} cannot have {axes} coordinates.")) return false;
            Close();
            session = opened;
            device = kind;
            sample = new double[Dimensions = axes];
            names = new string[generation = 0];
            return true;
        }

        void Close()
        {
            if (session != IntPtr.Zero) Native.tdg_close_session(session);
            session = IntPtr.Zero;
        }

        bool Upload(PackFile pack, PackFile more)
        {
            Native.tdg_begin_pack(session, pack.Beta);
            foreach (var gesture in pack.Gestures.Union(more.Gestures))
            {
                var code = Native.tdg_add_gesture(session, Text(gesture), pack.OptionsOf(gesture));
                foreach (var each in pack.ExamplesOf(gesture).Concat(more.ExamplesOf(gesture)))
                    if (code == 0) code = Native.tdg_add_example(session, each.Points, each.Times, each.Count, each.Breaks, each.Breaks.Length);
                if (!Check(code, $"Could not learn \"{gesture}\".")) return false;
            }
            foreach (var each in pack.Ordinary) Check(Native.tdg_add_ordinary(session, each.Points, each.Times, each.Count), "Could not learn ordinary movement.");
            return Check(Native.tdg_swap(session), "Could not learn the pack.");
        }

        void FollowLearning()
        {
            var stats = new Native.Stats();
            Native.tdg_get_stats(session, ref stats);
            Learning = stats.learning != 0;
            if (stats.generation == generation) return;
            generation = stats.generation;
            var text = new byte[Native.MostNameBytes + 1];
            names = new string[Native.tdg_gesture_count(session)];
            for (var i = 0; i < names.Length; i++) names[i] = Encoding.UTF8.GetString(text, 0, (int)Native.tdg_gesture_name(session, i, text, text.Length));
            Weigh(weights);
        }

        void ReadEvents()
        {
            var found = new Native.Event();
            var how = new Native.Measures();
            var examples = new List<Samples>();
            while (Native.tdg_next_event(session, ref found) > 0)
            {
                var source = sources[found.source];
                Native.tdg_measure_event(session, ref how);
                float x = (float)how.x, y = (float)how.y * Down(source);
                if (found.kind == Native.EventGesture)
                {
                    var name = names[found.gesture];
                    Tell(new Gesture { Name = name, Source = source, Id = (int)found.gesture, Confidence = (float)found.confidence, Seconds = (float)how.seconds, X = x, Y = y });
                    Tell(new Detail { Name = name, Source = source, Size = (float)how.size, Angle = (float)how.angle, Speed = (float)how.speed, Neatness = (float)how.neatness });
                }
                else if (found.kind == Native.EventNoGesture) TellRejected(source);
                else if (found.kind >= Native.EventTap && found.kind <= Native.EventLongPress) TellTap(found.kind, source, x, y);
                else if (found.kind == Native.EventExample) examples.Add(SamplesOf(found));
                else if (found.kind == Native.EventNoExample) examples.Add(null);
                else Complain("The clock must give seconds.");
                if (OnDrawing != null && found.kind <= Native.EventNoGesture) OnDrawing(SamplesOf(found));
            }
            examples.ForEach(OnExample); // last, since it may change the pack
        }

        Samples SamplesOf(Native.Event found)
        {
            var samples = new Samples { Points = new double[found.count * Dimensions], Times = new double[found.count], Count = (int)found.count };
            var breaks = new long[found.breaks + 1]; // an empty array may be passed as null
            Native.tdg_event_samples(session, samples.Points, samples.Times, found.count, breaks, found.breaks);
            samples.Breaks = breaks.Take((int)found.breaks).ToArray();
            return samples;
        }

        void FollowProgress(double now)
        {
            progressTold = now;
            foreach (var source in moved.Keys.ToArray())
            {
                if (now - moved[source] > Stalled) moved.Remove(source);
                var guess = new Native.Guess();
                if (moved.ContainsKey(source) && Native.tdg_progress(session, Number(source), null, 0) > 0)
                {
                    Native.tdg_get_guess(session, 0, ref guess, null);
                    underWay.Add(source);
                    TellProgress(names[guess.gesture], (float)guess.share, source);
                }
                else if (underWay.Remove(source)) TellProgress("", 0, source);
            }
        }

        long Number(string source)
        {
            if (numbers.ContainsKey(source)) return numbers[source];
            if (sources.Count > 2 * Native.MostSources) ForgetOldSources();
            sources[++lastNumber] = source;
            return numbers[source] = lastNumber;
        }

        void ForgetOldSources()
        {
            foreach (var old in sources.Where(each => Native.tdg_knows_source(session, each.Key) == 0).ToArray())
            {
                sources.Remove(old.Key);
                numbers.Remove(old.Value);
            }
        }

        bool Check(long code, string failure)
        {
            if (code < 0) Complain(failure + " " + Reason(code));
            return code >= 0;
        }

        // A screen's sources have y down, whichever way the pack has it.
        float Down(string source) { return yUp && (source == "mouse" || IsTouch(source)) ? -1 : 1; }

        static bool IsTouch(string source) { return source.StartsWith("touch ", StringComparison.Ordinal); }

        static byte[] Text(string words) { return Encoding.UTF8.GetBytes(words + "\0"); }

        static string Reason(long code)
        {
            switch (code)
            {
                case Native.ErrorArgument: return "A name or a number is out of its range.";
                case Native.ErrorMemory: return "There is not enough memory.";
                case Native.ErrorLimit: return "That is more than the limits in the manual allow.";
                case Native.ErrorOrder: return "There is nothing to do that with.";
                case Native.ErrorNoMovement: return "An example has no movement.";
                case Native.ErrorCannotTurn: return "The pack's points are not in a plane or in space.";
                default: return "The core has met a fault of its own. Please report it.";
            }
        }
    }
}

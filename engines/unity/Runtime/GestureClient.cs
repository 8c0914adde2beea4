using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;

namespace Tdg
{
    public struct Gesture
    {
        public string Name, Source;
        public int Id;
        public float Confidence, Seconds, X, Y;
    }

    /// <summary>How a gesture was made. The angle is in degrees, and neatness from 0 to 1.</summary>
    public struct Detail
    {
        public string Name, Source;
        public float Size, Angle, Speed, Neatness;
    }

    /// <summary>Takes points, and raises gestures. It starts no thread: events are raised inside <see cref="Poll"/>.</summary>
    public abstract class GestureClient : IDisposable
    {
        public event Action<Gesture> GestureRecognized = delegate { };
        /// <summary>A stroke from this source matched no gesture.</summary>
        public event Action<string> StrokeRejected = delegate { };
        /// <summary>If <see cref="Watch"/> is on, this comes after each gesture.</summary>
        public event Action<Detail> GestureMeasured = delegate { };
        /// <summary>If <see cref="Watch"/> is on: the gesture most likely being made or "", how much is done (0 to 1), and its source.</summary>
        public event Action<string, float, string> GestureProgressed = delegate { };
        /// <summary>Each of these three gives the source, and the x and y of the press.</summary>
        public event Action<string, float, float> Tapped = delegate { }, DoubleTapped = delegate { }, LongPressed = delegate { };
        public event Action<bool> ConnectionChanged = delegate { };
        public event Action<string[]> GesturesListed = delegate { };
        /// <summary>The gesture, and how many examples it now has; 0 if the drawing could not be used.</summary>
        public event Action<string, int> ExampleRecorded = delegate { };
        /// <summary>A sentence on what is set up wrongly, or could not be done.</summary>
        public event Action<string> Trouble = delegate { };

        /// <summary>Whether gestures can be recognised.</summary>
        public bool Connected { get; protected set; }
        public string BridgeVersion { get; protected set; }
        /// <summary>Coordinates in a point, or 0 while that is not known.</summary>
        public int Dimensions { get; protected set; }
        /// <summary>The gesture that the next drawing is to be an example of, or "".</summary>
        public string Recording { get; protected set; } = "";
        /// <summary>Gives the time in seconds. Replace it to play input back faster than real time.</summary>
        public Func<double> Clock;

        protected bool Watching, Disposed;
        // Events wait here until the frame's work is done, so that a listener may call anything.
        readonly Queue<Action> news = new Queue<Action>();
        bool toldConnected;

        protected GestureClient()
        {
            var watch = Stopwatch.StartNew();
            Clock = () => watch.Elapsed.TotalSeconds;
        }

        public abstract void BeginStroke(string source);
        /// <summary>Sends a point of the pack's dimensions. Outside a stroke, it is continuous input.</summary>
        public abstract void SendPoint(string source, params float[] point);
        public abstract void EndStroke(string source);
        /// <summary>Says that a source has gone. Its stroke is dropped, and no gesture spans the gap.</summary>
        public abstract void Leave(string source);
        /// <summary>Looks only for the gestures that are its keys, or with null for all. A weight above 1 is more forgiving.</summary>
        public abstract void Weigh(IDictionary<string, float> weights);
        /// <summary>Says that the source's last attempt was meant as a gesture, to learn the player's style.</summary>
        public abstract void Confirm(string gesture, string source);
        /// <summary>Says by how many degrees a player has turned, as a Transform's eulerAngles.y does.</summary>
        public abstract void Orient(string source, float heading, bool mirrored = false);
        /// <summary>Says which way a source's player faces and where they are, before each point. To stop, give no place.</summary>
        public abstract void MoveBody(string source, float heading, params float[] place);
        public abstract void RequestGestures();
        /// <summary>Makes the next drawing an example of a gesture, which may be a new one. "" cancels that.</summary>
        public abstract void RecordExample(string gesture);
        /// <summary>Forgets a gesture's recorded examples. Those in the pack stay.</summary>
        public abstract void ForgetExamples(string gesture);

        /// <summary>Drops the drawings that wait for another stroke.</summary>
        public virtual void DropDrawings() { }

        public virtual void Watch(bool on) { Watching = on; }

        /// <summary>Looks only for these gestures, or with null for all.</summary>
        public void EnableOnly(string[] gestures) { Weigh(gestures?.Distinct().ToDictionary(name => name, name => 1f)); }

        /// <summary>Call it once a frame.</summary>
        public void Poll()
        {
            if (!Disposed) Update(Clock());
            if (Connected != toldConnected) ConnectionChanged(toldConnected = Connected);
            while (news.Count > 0 && !Disposed) news.Dequeue()();
        }

        public virtual void Dispose()
        {
            Disposed = true;
            Connected = false;
        }

        public void Complain(string words) { news.Enqueue(() => Trouble(words)); }

        protected abstract void Update(double now);

        protected void Tell(Gesture gesture) { news.Enqueue(() => GestureRecognized(gesture)); }
        protected void Tell(Detail detail) { if (Watching) news.Enqueue(() => GestureMeasured(detail)); }
        protected void TellRejected(string source) { news.Enqueue(() => StrokeRejected(source)); }
        protected void TellProgress(string gesture, float share, string source) { news.Enqueue(() => GestureProgressed(gesture, share, source)); }
        protected void TellListed(string[] gestures) { news.Enqueue(() => GesturesListed(gestures)); }
        protected void TellRecorded(string gesture, int examples) { news.Enqueue(() => ExampleRecorded(gesture, examples)); }

        protected void TellTap(long kind, string source, float x, float y)
        {
            news.Enqueue(() => (kind == Native.EventTap ? Tapped : kind == Native.EventDoubleTap ? DoubleTapped : LongPressed)(source, x, y));
        }
    }
}

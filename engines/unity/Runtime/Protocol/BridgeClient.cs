using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;
using System.Net;
using System.Net.Sockets;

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

    /// <summary>Talks to <c>tdg bridge</c>. It starts no thread: events are raised inside <see cref="Poll"/>.</summary>
    public sealed class BridgeClient : IDisposable
    {
        const int PingMilliseconds = 500, SilenceMilliseconds = 2000;

        public event Action<Gesture> GestureRecognized = delegate { };
        /// <summary>A stroke from this source was no gesture.</summary>
        public event Action<string> StrokeRejected = delegate { };
        /// <summary>After <see cref="Watch"/>, follows each gesture.</summary>
        public event Action<Detail> GestureMeasured = delegate { };
        /// <summary>After <see cref="Watch"/>: the likeliest gesture under way or "", how far along it is, and its source.</summary>
        public event Action<string, float, string> GestureProgressed = delegate { };
        /// <summary>Each of these three gives the source, and the x and y of the press.</summary>
        public event Action<string, float, float> Tapped = delegate { }, DoubleTapped = delegate { }, LongPressed = delegate { };
        public event Action<bool> ConnectionChanged = delegate { };
        public event Action<string[]> GesturesListed = delegate { };
        /// <summary>The gesture, and how many examples it now has; 0 if the stroke could not be used.</summary>
        public event Action<string, int> ExampleRecorded = delegate { };
        /// <summary>A sentence on what the bridge could not do, and why.</summary>
        public event Action<string> Trouble = delegate { };

        public bool Connected { get; private set; }
        public string BridgeVersion { get; private set; }

        readonly UdpClient udp;
        readonly IPEndPoint bridge;
        readonly Stopwatch clock = Stopwatch.StartNew();
        readonly SortedDictionary<int, string> names = new SortedDictionary<int, string>();
        object[] selection;
        bool watching;
        long pinged = -PingMilliseconds, heard;
        int run = -1;
        bool disposed;

        public BridgeClient(string host = "127.0.0.1", int bridgePort = 9000, int replyPort = 9001)
        {
            var address = Dns.GetHostAddresses(host).First(each => each.AddressFamily == AddressFamily.InterNetwork);
            bridge = new IPEndPoint(address, bridgePort);
            try
            {
                udp = new UdpClient(new IPEndPoint(IPAddress.IsLoopback(address) ? IPAddress.Loopback : IPAddress.Any, replyPort));
            }
            catch (SocketException error)
            {
                throw new InvalidOperationException("Cannot listen on port " + replyPort + ". Is another game running?", error);
            }
            udp.Client.Blocking = false;
        }

        public void BeginStroke(string source) { Send("/tdg/stroke/begin", source); }

        /// <summary>Sends a point of any dimension. Outside a stroke, it is continuous input.</summary>
        public void SendPoint(string source, params float[] point)
        {
            var time = (int)(clock.ElapsedMilliseconds & int.MaxValue);
            Send("/tdg/point", new object[] { source, time }.Concat(point.Cast<object>()).ToArray());
        }

        public void EndStroke(string source) { Send("/tdg/stroke/end", source); }

        /// <summary>Says that a source has gone, and drops its stroke if it has one open.</summary>
        public void Leave(string source) { Send("/tdg/leave", source); }

        /// <summary>Looks only for these gestures, or with null for all. It outlasts a restart of the bridge.</summary>
        public void EnableOnly(string[] gestures) { Select(gestures == null ? null : gestures.Cast<object>().ToArray()); }

        /// <summary>Looks only for the keys. A weight of 2 accepts twice the usual score, and 0.5 half.</summary>
        public void Weigh(IDictionary<string, float> weights)
        {
            Select(weights.SelectMany(each => new object[] { each.Key, each.Value }).ToArray());
        }

        public void Watch(bool on)
        {
            watching = on;
            Send("/tdg/watch", on ? 1 : 0);
        }

        /// <summary>Says that the source's last attempt was meant as a gesture, to learn the player's style.</summary>
        public void Confirm(string gesture, string source) { Send("/tdg/confirm", gesture, source); }

        /// <summary>Says by how many degrees a player has turned. Call it every frame, or at least every 30 s.</summary>
        public void Orient(string source, float heading, bool mirrored = false) { Send("/tdg/player", source, heading, mirrored ? 1 : 0); }

        /// <summary>Says where a source's player is and which way they face, before each of its points.</summary>
        public void MoveBody(string source, float x, float y, float z, float heading) { Send("/tdg/body", source, heading, x, y, z); }

        public void RequestGestures()
        {
            names.Clear();
            Send("/tdg/list");
        }

        /// <summary>Makes the next drawing an example of a gesture, which may be a new one.</summary>
        public void RecordExample(string gesture) { Send("/tdg/record", gesture); }

        public void ForgetExamples(string gesture) { Send("/tdg/forget", gesture); }

        /// <summary>Call it once a frame.</summary>
        public void Poll()
        {
            while (!disposed && udp.Available > 0)
            {
                IPEndPoint sender = null;
                try { Receive(udp.Receive(ref sender)); }
                catch (SocketException) { break; } // Windows reports an absent bridge here
            }
            if (clock.ElapsedMilliseconds - pinged >= PingMilliseconds)
            {
                pinged = clock.ElapsedMilliseconds;
                Send("/tdg/ping");
            }
            if (clock.ElapsedMilliseconds - heard > SilenceMilliseconds) SetConnected(false);
        }

        public void Dispose()
        {
            disposed = true;
            udp.Close();
        }

        void Select(object[] chosen)
        {
            selection = chosen;
            if (chosen == null) Send("/tdg/enable");
            else Send(chosen.Length == 0 ? "/tdg/disable" : "/tdg/enable", chosen);
        }

        void Send(string address, params object[] args)
        {
            if (disposed) return;
            var packet = Osc.Encode(address, args);
            try { udp.Send(packet, packet.Length, bridge); }
            catch (SocketException) { } // as any datagram may be, it is lost
        }

        void Receive(byte[] packet)
        {
            var args = new List<object>();
            switch (Osc.Decode(packet, args))
            {
                case "/tdg/gesture,sifsfff":
                    GestureRecognized(new Gesture
                    {
                        Name = (string)args[0], Id = (int)args[1], Confidence = (float)args[2], Source = (string)args[3],
                        Seconds = (float)args[4], X = (float)args[5], Y = (float)args[6],
                    });
                    break;
                case "/tdg/detail,ssffff":
                    GestureMeasured(new Detail
                    {
                        Name = (string)args[0], Source = (string)args[1],
                        Size = (float)args[2], Angle = (float)args[3], Speed = (float)args[4], Neatness = (float)args[5],
                    });
                    break;
                case "/tdg/progress,si":
                    GestureProgressed("", 0, (string)args[0]);
                    break;
                case "/tdg/progress,sisff":
                case "/tdg/progress,sisffsff":
                case "/tdg/progress,sisffsffsff":
                    GestureProgressed((string)args[2], (float)args[3], (string)args[0]);
                    break;
                case "/tdg/rejected,ssf":
                    StrokeRejected((string)args[0]);
                    break;
                case "/tdg/tap,sff":
                    Tapped((string)args[0], (float)args[1], (float)args[2]);
                    break;
                case "/tdg/double_tap,sff":
                    DoubleTapped((string)args[0], (float)args[1], (float)args[2]);
                    break;
                case "/tdg/long_press,sff":
                    LongPressed((string)args[0], (float)args[1], (float)args[2]);
                    break;
                case "/tdg/takeover,sss":
                    Trouble((string)args[2]);
                    break;
                case "/tdg/recorded,si":
                    ExampleRecorded((string)args[0], (int)args[1]);
                    break;
                case "/tdg/error,ss":
                    Trouble((string)args[1]);
                    break;
                case "/tdg/name,siii":
                    names[(int)args[1]] = (string)args[0];
                    if (names.Count == (int)args[2]) GesturesListed(names.Values.ToArray());
                    break;
                case "/tdg/pong,siiii":
                    BridgeVersion = (string)args[0];
                    heard = clock.ElapsedMilliseconds;
                    if (run != (int)args[2]) // a new bridge knows nothing of our choices
                    {
                        Select(selection);
                        Watch(watching);
                    }
                    run = (int)args[2];
                    SetConnected(true);
                    break;
            }
        }

        void SetConnected(bool connected)
        {
            if (Connected == connected) return;
            Connected = connected;
            ConnectionChanged(connected);
        }
    }
}

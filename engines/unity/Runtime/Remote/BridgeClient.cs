using System;
using System.Collections.Generic;
using System.Linq;
using System.Net;
using System.Net.Sockets;

namespace Tdg
{
    /// <summary>Speaks OSC to <c>tdg bridge</c>, or listens to a pygame game's <c>forward</c>.</summary>
    public sealed class BridgeClient : GestureClient
    {
        const double PingSeconds = 0.5; // between pings, whose answers show that the bridge is running
        const double SilenceSeconds = 2; // with no message for this long, the bridge counts as disconnected

        readonly UdpClient udp;
        readonly IPEndPoint bridge;
        readonly SortedDictionary<int, string> names = new SortedDictionary<int, string>();
        readonly Dictionary<string, object[]> orientations = new Dictionary<string, object[]>();
        IDictionary<string, float> selection;
        double pinged = double.NegativeInfinity, heard;
        int run = -1;

        public BridgeClient(string host = "127.0.0.1", int bridgePort = 9000, int replyPort = 9001)
        {
            try
            {
                var address = Dns.GetHostAddresses(host).First(each => each.AddressFamily == AddressFamily.InterNetwork);
                bridge = new IPEndPoint(address, bridgePort);
                udp = new UdpClient(new IPEndPoint(IPAddress.IsLoopback(address) ? IPAddress.Loopback : IPAddress.Any, replyPort));
                udp.Client.Blocking = false;
            }
            catch (Exception error) when (error is SocketException || error is InvalidOperationException)
            {
                Complain(bridge == null ? $"Cannot find the host {host}." : $"Cannot listen on port {replyPort}. Is another game running?");
            }
        }

        public override void BeginStroke(string source) { Send("/tdg/stroke/begin", source); }

        public override void SendPoint(string source, params float[] point)
        {
            var time = (int)((long)Math.Round(Clock() * 1000) & int.MaxValue);
            Send("/tdg/point", new object[] { source, time }.Concat(point.Cast<object>()).ToArray());
        }

        public override void EndStroke(string source) { Send("/tdg/stroke/end", source); }

        public override void Leave(string source)
        {
            Send("/tdg/leave", source);
            if (orientations.ContainsKey(source)) Send("/tdg/player", orientations[source]);
        }

        public override void Weigh(IDictionary<string, float> weights)
        {
            selection = weights == null ? null : new Dictionary<string, float>(weights);
            if (weights == null) Send("/tdg/enable");
            else if (weights.Count == 0) Send("/tdg/disable");
            else Send("/tdg/enable", weights.SelectMany(each => new object[] { each.Key, each.Value }).ToArray());
        }

        public override void Watch(bool on)
        {
            base.Watch(on);
            Send("/tdg/watch", on ? 1 : 0);
        }

        public override void Confirm(string gesture, string source) { Send("/tdg/confirm", gesture, source); }

        public override void Orient(string source, float heading, bool mirrored = false)
        {
            Send("/tdg/player", orientations[source] = new object[] { source, heading, mirrored ? 1 : 0 });
        }

        public override void MoveBody(string source, float heading, params float[] place)
        {
            Send("/tdg/body", new object[] { source, heading }.Concat(place.Cast<object>()).ToArray());
        }

        public override void RequestGestures()
        {
            names.Clear();
            Send("/tdg/list");
        }

        public override void RecordExample(string gesture) { Send("/tdg/record", Recording = gesture); }

        public override void ForgetExamples(string gesture) { Send("/tdg/forget", gesture); }

        public override void Dispose()
        {
            base.Dispose();
            udp?.Close();
        }

        protected override void Update(double now)
        {
            while (udp != null && udp.Available > 0)
            {
                IPEndPoint sender = null;
                try { Receive(udp.Receive(ref sender), now); }
                catch (SocketException) { break; } // Windows reports an absent bridge here
            }
            if (now - pinged >= PingSeconds)
            {
                pinged = now;
                Send("/tdg/ping");
                foreach (var args in orientations.Values) Send("/tdg/player", args); // the bridge forgets a quiet source
            }
            // Only a bridge can time out. A pygame game's forward never answers pings.
            if (run >= 0 && now - heard > SilenceSeconds) Connected = false;
        }

        void Send(string address, params object[] args)
        {
            if (Disposed || udp == null) return;
            var packet = Osc.Encode(address, args);
            try { udp.Send(packet, packet.Length, bridge); }
            catch (SocketException) { } // the message is lost, as any UDP message may be
        }

        void Receive(byte[] packet, double now)
        {
            var args = new List<object>();
            var kind = Osc.Decode(packet, args);
            switch (kind)
            {
                case "/tdg/gesture,sifsfff":
                    Tell(new Gesture
                    {
                        Name = (string)args[0], Id = (int)args[1], Confidence = (float)args[2], Source = (string)args[3],
                        Seconds = (float)args[4], X = (float)args[5], Y = (float)args[6],
                    });
                    break;
                case "/tdg/detail,ssffff":
                    Tell(new Detail
                    {
                        Name = (string)args[0], Source = (string)args[1],
                        Size = (float)args[2], Angle = (float)args[3], Speed = (float)args[4], Neatness = (float)args[5],
                    });
                    break;
                case "/tdg/progress,si":
                    TellProgress("", 0, (string)args[0]);
                    break;
                case "/tdg/progress,sisff":
                case "/tdg/progress,sisffsff":
                case "/tdg/progress,sisffsffsff":
                    TellProgress((string)args[2], (float)args[3], (string)args[0]);
                    break;
                case "/tdg/rejected,ssf":
                    TellRejected((string)args[0]);
                    break;
                case "/tdg/tap,sff":
                case "/tdg/double_tap,sff":
                case "/tdg/long_press,sff":
                    var tap = kind.Contains("long") ? Native.EventLongPress : kind.Contains("double") ? Native.EventDoubleTap : Native.EventTap;
                    TellTap(tap, (string)args[0], (float)args[1], (float)args[2]);
                    break;
                case "/tdg/recorded,si":
                    Recording = "";
                    TellRecorded((string)args[0], (int)args[1]);
                    break;
                case "/tdg/error,ss":
                case "/tdg/takeover,sss":
                    Complain((string)args.Last());
                    break;
                case "/tdg/name,siii":
                    names[(int)args[1]] = (string)args[0];
                    if (names.Count == (int)args[2]) TellListed(names.Values.ToArray());
                    break;
                case "/tdg/pong,siiii":
                    BridgeVersion = (string)args[0];
                    Dimensions = (int)args[3];
                    if (run != (int)args[2]) // the bridge has restarted, so send our settings again
                    {
                        Weigh(selection);
                        Watch(Watching);
                    }
                    run = (int)args[2];
                    break;
                default:
                    return;
            }
            heard = now;
            Connected = true;
        }
    }
}

// Starts a bridge with the Unity package's protocol code, draws, and prints each event.
using System;
using System.Linq;
using System.Threading;
using Tdg;

static class Drive
{
    static readonly float[] Star = { 19, 95, 50, 0, 81, 95, 0, 36, 100, 36, 19, 95 }, Hook = { 0, 0, 100, 0, 100, 100, 60, 60 };
    static BridgeClient client;
    static bool said;

    static void Main(string[] args)
    {
        int bridgePort = int.Parse(args[0]), replyPort = int.Parse(args[1]);
        Func<BridgeProcess> start = () => new BridgeProcess(args.Skip(3).ToArray(), "town", args[2], bridgePort, replyPort);
        using (client = new BridgeClient("localhost", bridgePort, replyPort))
        {
            client.ConnectionChanged += connected => Say("connected " + connected);
            client.GesturesListed += names => Say("listed " + names.Length);
            client.GestureRecognized += gesture => Say("gesture " + gesture.Name + " from " + gesture.Source);
            client.StrokeRejected += source => Say("rejected " + source);
            client.ExampleRecorded += (name, count) => Say("recorded " + name + " " + count);
            using (start())
            {
                Wait();
                client.RequestGestures();
                Wait();
                Draw(Star);
                client.RecordExample("火 a+b");
                Draw(Hook);
                client.EnableOnly(new[] { "火 a+b" });
            }
            Wait();
            using (start())
            {
                Wait();
                Draw(Star);
                Draw(Hook);
                client.Watch(true);
                client.Orient("mouse", 180);
                var measured = false;
                client.GestureMeasured += detail => { Say("size " + Math.Round(detail.Size)); measured = true; };
                Draw(Hook.Select(x => -x).ToArray());
                while (!measured) Wait();
            }
        }
    }

    static void Draw(float[] corners)
    {
        client.BeginStroke("mouse");
        for (var i = 0; i < corners.Length; i += 2) client.SendPoint("mouse", corners[i], corners[i + 1]);
        client.EndStroke("mouse");
        Wait();
    }

    static void Say(string line)
    {
        Console.WriteLine(line);
        said = true;
    }

    static void Wait()
    {
        for (said = false; !said; Thread.Sleep(5)) client.Poll();
    }
}

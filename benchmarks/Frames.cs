// As frames.gd, for the Unity package's plain C#.
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;
using Newtonsoft.Json;
using Tdg;

static class Frames
{
    static void Main()
    {
        var watch = Stopwatch.StartNew();
        var client = new InGameClient();
        client.Open(PackFile.Parse(File.ReadAllText("gestures.json")), "recorded.json");
        var costs = new List<double> { client.Connected ? watch.Elapsed.TotalSeconds : double.NaN };
        var now = 0.0;
        client.Clock = () => now;
        foreach (var sample in File.ReadLines("stream.txt").Select(line => line.Split(' ').Select(double.Parse).ToArray()))
        {
            now = sample[0];
            watch.Restart();
            client.SendPoint("mouse", (float)sample[1], (float)sample[2]);
            client.Poll();
            costs.Add(watch.Elapsed.TotalSeconds);
        }
        Console.WriteLine(JsonConvert.SerializeObject(costs));
    }
}

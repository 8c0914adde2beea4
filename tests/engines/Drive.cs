// Runs the Unity package's GestureBridge, and does what a test says, a line at a time.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using Newtonsoft.Json;
using Newtonsoft.Json.Linq;
using Tdg;
using UnityEngine;

static class Drive
{
    static GestureBridge bridge;
    static readonly List<object[]> heard = new List<object[]>();
    static double now;

    static void Main(string[] args)
    {
        Resources.folder = args[0];
        System.Threading.Thread.CurrentThread.CurrentCulture = new System.Globalization.CultureInfo("de-DE"); // with decimal commas
        for (string line; (line = Console.ReadLine()) != null;)
        {
            var words = JArray.Parse(line);
            Call(typeof(Drive), null, (string)words[0], words.Skip(1).ToArray());
        }
    }

    static void Call(Type kind, object target, string name, params JToken[] args)
    {
        var method = kind.GetMethod(name, (BindingFlags)~0 & ~BindingFlags.DeclaredOnly);
        method.Invoke(target, method.GetParameters().Select((each, i) => args[i].ToObject(each.ParameterType)).ToArray());
    }

    static void open(string folder, JObject fields)
    {
        if (bridge != null) message("OnDisable", new JArray());
        Application.streamingAssetsPath = Application.persistentDataPath = folder;
        Input.held = false;
        Input.touches.Clear();
        heard.Clear();
        bridge = new GestureBridge();
        foreach (var field in fields) set(field.Key, field.Value);
        message("OnEnable", new JArray());
        var client = bridge.Client;
        client.Clock = () => now;
        client.GestureRecognized += gesture => heard.Last()[4] = gesture.Source;
        bridge.gestureRecognized.AddListener((name, confidence, center) => Hear("gesture_recognized", name, confidence, new[] { center.x, center.y }, ""));
        client.StrokeRejected += source => Hear("stroke_rejected", source);
        client.GestureMeasured += how => Hear("gesture_measured", how.Name, how.Size, how.Angle, how.Speed, how.Neatness);
        client.GestureProgressed += (name, share, source) => Hear("gesture_progressed", name, share, source);
        client.Tapped += (source, x, y) => Hear("tapped", new[] { x, y }, source);
        client.DoubleTapped += (source, x, y) => Hear("double_tapped", new[] { x, y }, source);
        client.LongPressed += (source, x, y) => Hear("long_pressed", new[] { x, y }, source);
        client.ConnectionChanged += connected => Hear("connection_changed", connected);
        client.GesturesListed += names => Hear("gestures_listed", names);
        client.ExampleRecorded += (name, examples) => Hear("example_recorded", name, examples);
        client.Trouble += words => Hear("trouble", words);
    }

    static void set(string field, JToken value)
    {
        var known = typeof(GestureBridge).GetField(field);
        if (known == null) bridge.Drawing = (bool)value;
        else known.SetValue(bridge, value.ToObject(known.FieldType));
    }

    // Its y grows downwards, as the other hosts' does.
    static void pointer(string action, string source, float x, float y)
    {
        var place = new Vector2(x, Screen.height - y);
        if (source == "mouse")
        {
            Input.mousePosition = place;
            Input.held = action == "press" || (Input.held && action == "move");
            return;
        }
        Input.touches.Clear();
        var phase = action == "press" ? TouchPhase.Began : action == "cancel" ? TouchPhase.Canceled : TouchPhase.Moved;
        if (action != "release") Input.touches.Add(new Touch { position = place, phase = phase });
    }

    static void time(double seconds) { now = seconds; }

    static void frame()
    {
        message("Update", new JArray());
        Input.wasHeld = Input.held;
    }

    static void message(string name, JArray args) { Call(typeof(GestureBridge), bridge, name, args.ToArray()); }

    static void client(string name, JArray args) { Call(typeof(GestureClient), bridge.Client, name, args.ToArray()); }

    static void tell()
    {
        Console.WriteLine("said " + JsonConvert.SerializeObject(heard));
        heard.Clear();
    }

    static void Hear(string kind, params object[] args) { heard.Add(new object[] { kind }.Concat(args is string[] ? new object[] { args } : args).ToArray()); }
}

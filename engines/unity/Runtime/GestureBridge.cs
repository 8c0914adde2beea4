using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using UnityEngine;
using UnityEngine.Events;

namespace Tdg
{
    /// <summary>Sends mouse, touch or a Transform's motion to the bridge, and raises its gestures.</summary>
    [AddComponentMenu("Input/Gesture Bridge")]
    public sealed class GestureBridge : MonoBehaviour
    {
        public enum InputMode { Strokes, Continuous, Manual }

        /// <summary>The name, the confidence, and the centre: screen pixels, or a Transform's x and y.</summary>
        [Serializable] public sealed class GestureEvent : UnityEvent<string, float, Vector2> { }

        [Tooltip("The name of a built-in pack, or a file in StreamingAssets.")]
        public string pack = "town";
        public InputMode mode = InputMode.Strokes;
        [Tooltip("If set, its position is sent instead of the mouse and touch.")]
        public Transform tracked;
        public GestureEvent gestureRecognized = new GestureEvent();

        [Header("Bridge")]
        [Tooltip("Turn this off to run tdg bridge yourself.")]
        public bool startBridge = true;
        public string host = "127.0.0.1";
        public int bridgePort = 9000, replyPort = 9001;

        /// <summary>Hold this true to draw with the tracked Transform, as from a controller's trigger.</summary>
        public bool Drawing { get; set; }
        /// <summary>For enabling, listing and recording gestures. It is null while this is disabled.</summary>
        public BridgeClient Client { get; private set; }

        readonly List<PointerState> pointers = new List<PointerState>();
        HashSet<string> active = new HashSet<string>(), previous = new HashSet<string>();
        BridgeProcess process;

        void OnEnable()
        {
            Client = new BridgeClient(host, bridgePort, replyPort);
            Client.GestureRecognized += gesture => gestureRecognized.Invoke(
                gesture.Name, gesture.Confidence, new Vector2(gesture.X, tracked ? gesture.Y : Screen.height - gesture.Y));
            // The bridge stops itself if the game is suspended for long.
            Client.Trouble += words => Debug.LogWarning("GestureBridge: " + words);
            Client.ConnectionChanged += connected => { if (!connected && process != null && !process.Running) StartBridge(); };
            if (startBridge) StartBridge();
        }

        void OnDisable()
        {
            if (process != null) process.Dispose();
            if (Client != null) Client.Dispose();
            process = null;
            Client = null;
        }

        void OnApplicationFocus(bool focused)
        {
            if (focused || Client == null) return;
            foreach (var source in active) Client.Leave(source);
            active.Clear();
        }

        void Update()
        {
            if (Client == null) return;
            var emptied = previous;
            previous = active;
            active = emptied;
            active.Clear();
            if (tracked) Follow(tracked.name, Drawing, tracked.position.x, tracked.position.y, tracked.position.z);
            else
            {
                Pointers.Read(pointers);
                // Unity's screen y grows upwards, and a pointer pack's grows downwards.
                foreach (var pointer in pointers) Follow(pointer.Source, pointer.Pressed, pointer.Position.x, Screen.height - pointer.Position.y);
            }
            foreach (var source in previous)
            {
                if (active.Contains(source)) continue;
                if (mode == InputMode.Strokes) Client.EndStroke(source);
                Client.Leave(source);
            }
            Client.Poll();
        }

        void Follow(string source, bool pressed, params float[] point)
        {
            if (mode == InputMode.Manual || (mode == InputMode.Strokes && !pressed)) return;
            if (mode == InputMode.Strokes && !previous.Contains(source)) Client.BeginStroke(source);
            Client.SendPoint(source, point);
            active.Add(source);
        }

        void StartBridge()
        {
            var file = Path.Combine(Application.streamingAssetsPath, pack);
            var examples = Path.Combine(Application.persistentDataPath, Path.GetFileNameWithoutExtension(pack) + ".recorded.yaml");
            process = new BridgeProcess(Command(), File.Exists(file) ? file : pack, examples, bridgePort, replyPort);
        }

        // A bridge shipped beside the game, or the one that installed this package, or the one on the PATH.
        static string[] Command()
        {
            var root = Path.GetDirectoryName(Application.dataPath);
            var shipped = new[] { "tdg", "tdg.exe" }.Select(name => Path.Combine(root, "tdg", name)).FirstOrDefault(File.Exists);
            if (shipped != null) return new[] { shipped };
            var note = Path.Combine(root, "Packages", "com.tdg.runtime", "bridge_command.txt");
            return File.Exists(note) ? File.ReadAllLines(note) : new[] { "tdg" };
        }
    }
}

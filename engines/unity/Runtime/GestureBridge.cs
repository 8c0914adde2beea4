using System;
using System.Collections.Generic;
using System.IO;
using UnityEngine;
using UnityEngine.Events;

namespace Tdg
{
    /// <summary>Finds gestures in mouse, touch or a Transform's motion, and raises an event for each.</summary>
    [AddComponentMenu("Input/Gesture Bridge"), DefaultExecutionOrder(-50)]
    public sealed class GestureBridge : MonoBehaviour
    {
        public enum InputMode { Strokes, Continuous, Manual }

        /// <summary>The name, the confidence, and the centre: screen pixels, or a Transform's x and y.</summary>
        [Serializable] public sealed class GestureEvent : UnityEvent<string, float, Vector2> { }

        [Tooltip("A JSON file in StreamingAssets, or a built-in pack. If it is empty, gestures.json is used, or town if there is no such file.")]
        public string pack = "";
        public InputMode mode = InputMode.Strokes;
        [Tooltip("If set, it is followed instead of the mouse and touch.")]
        public Transform tracked;
        [Tooltip("The player's body, such as the XR Origin. With it, gestures can be made while walking and turning.")]
        public Transform reference;
        [Tooltip("The XR controller's trigger that is held to draw with the tracked Transform.")]
        public Trigger trigger = Trigger.None;
        [Tooltip("The most milliseconds to take in a frame.")]
        public float budgetMs = 1;
        public GestureEvent gestureRecognized = new GestureEvent();

        [Header("Bridge")]
        [Tooltip("Recognise in this game. Turn it off to get gestures over OSC, from tdg bridge or a pygame game.")]
        public bool startBridge = true;
        public string host = "127.0.0.1";
        public int bridgePort = 9000, replyPort = 9001;

        /// <summary>Hold this true to draw with the tracked Transform.</summary>
        public bool Drawing { get; set; }
        /// <summary>For enabling, listing and recording gestures. It is null while this is disabled.</summary>
        public GestureClient Client { get; private set; }
        /// <summary>The source and the screen position of each point from the mouse or a finger, for a trail.</summary>
        public event Action<string, Vector2> PointerMoved = delegate { };

        readonly List<PointerState> pointers = new List<PointerState>();
        readonly HashSet<string> logged = new HashSet<string>();
        // The sources that gave a point in this frame, and in the last.
        HashSet<string> active = new HashSet<string>(), previous = new HashSet<string>();
        // Sources whose stroke was cancelled. They are ignored until they are released.
        readonly HashSet<string> cancelled = new HashSet<string>();
        readonly float[] onScreen = new float[2];
        string opened;
        bool inStrokes, mistakesDue, carried;

        public bool IsDrawing(string source) { return inStrokes && active.Contains(source); }

        /// <summary>Drops whatever is half drawn. Losing focus does so too.</summary>
        public void Cancel()
        {
            if (Client == null) return;
            foreach (var source in active) Client.Leave(source);
            if (inStrokes) cancelled.UnionWith(active);
            active.Clear();
            Client.DropDrawings();
        }

        /// <summary>What is wrong with its input, given the dimensions of the pack's points.</summary>
        public IEnumerable<string> Mistakes(int dimensions)
        {
            if (mode == InputMode.Manual) yield break;
            if (!Fits(dimensions))
                yield return $"The pack has {dimensions} coordinates, and " + (tracked ? "Tracked needs one with 3, 4 or 7." : "a mouse 2. Set Tracked, or the Manual mode.");
            if (reference && !tracked) yield return "Reference does nothing without Tracked.";
            if (!tracked && !Pointers.Readable) yield return "The Input System is switched on, but its package is not installed.";
        }

        void OnEnable()
        {
            Client = startBridge ? (GestureClient)new InGameClient(budgetMs) : new BridgeClient(host, bridgePort, replyPort);
            Client.GestureRecognized += gesture => gestureRecognized.Invoke(
                gesture.Name, gesture.Confidence, new Vector2(gesture.X, tracked ? gesture.Y : Screen.height - gesture.Y));
            Client.Trouble += words => { if (logged.Count < 100 && logged.Add(words)) Debug.LogWarning("GestureBridge: " + words, this); };
            OpenPack();
        }

        void OnDisable()
        {
            Client?.Dispose();
            Client = null;
            active.Clear();
        }

        void OnApplicationFocus(bool focused) { if (!focused) Cancel(); }

        void OnApplicationPause(bool paused) { if (paused) Cancel(); }

        void Update()
        {
            if (Client == null) return;
            if (pack != opened) OpenPack();
            if (mistakesDue) foreach (var mistake in Mistakes(Client.Dimensions)) Client.Complain(mistake);
            mistakesDue = false;
            // An example is drawn with a button, whatever the mode.
            var strokes = mode == InputMode.Strokes || Client.Recording != "";
            if (strokes != inStrokes) Cancel();
            inStrokes = strokes;
            var emptied = previous;
            previous = active;
            (active = emptied).Clear();
            if (mode != InputMode.Manual && Fits(Client.Dimensions))
            {
                if (tracked) FollowTracked();
                else FollowPointers();
            }
            foreach (var source in previous)
            {
                if (active.Contains(source)) continue;
                if (inStrokes) Client.EndStroke(source);
                else Client.Leave(source);
            }
            Client.Poll();
        }

        void OpenPack()
        {
            opened = pack;
            mistakesDue = true;
            try
            {
                var name = "";
                (Client as InGameClient)?.Open(Packs.Find(pack, out name), Path.Combine(Application.persistentDataPath, name + ".recorded.json"));
            }
            catch (InvalidDataException error) { Client.Complain(error.Message); }
        }

        bool Fits(int dimensions) { return dimensions == 0 || (tracked ? dimensions == 3 || dimensions == 4 || dimensions == 7 : dimensions == 2); }

        void FollowPointers()
        {
            Pointers.Read(pointers);
            foreach (var pointer in pointers)
            {
                if (pointer.Cancelled && previous.Remove(pointer.Source)) Client.Leave(pointer.Source);
                if (pointer.Cancelled || !Takes(pointer.Source, pointer.Pressed, pointer.Began)) continue;
                // The core takes only whole numbers for pixels. With fractions, a tap that slides could be a swipe.
                onScreen[0] = (float)Math.Round(pointer.Position.x);
                onScreen[1] = Screen.height - (float)Math.Round(pointer.Position.y); // Unity's y grows upwards
                Client.SendPoint(pointer.Source, onScreen);
                PointerMoved(pointer.Source, pointer.Position);
            }
        }

        void FollowTracked()
        {
            var source = tracked.name;
            if (!Takes(source, Drawing || Pointers.IsPulled(trigger), false)) return;
            if (reference)
            {
                // The heading comes from the body's right axis, which stays level when a headset looks up or down.
                Vector3 right = reference.right, body = reference.position;
                Client.MoveBody(source, Mathf.Atan2(-right.z, right.x) * Mathf.Rad2Deg, body.x, body.y, body.z);
            }
            else if (carried) Client.MoveBody(source, 0);
            carried = reference;
            var place = tracked.position;
            var turn = tracked.rotation;
            if (Client.Dimensions == 4) Client.SendPoint(source, turn.x, turn.y, turn.z, turn.w);
            else if (Client.Dimensions == 7) Client.SendPoint(source, place.x, place.y, place.z, turn.x, turn.y, turn.z, turn.w);
            else Client.SendPoint(source, place.x, place.y, place.z);
        }

        // Whether to use the source's point in this frame. Begins its stroke if need be.
        bool Takes(string source, bool pressed, bool began)
        {
            if (!pressed || began) cancelled.Remove(source);
            if (inStrokes && (!pressed || cancelled.Contains(source))) return false;
            if (began && inStrokes && previous.Remove(source)) Client.EndStroke(source); // a new touch has reused this finger's id
            if (inStrokes && !previous.Contains(source)) Client.BeginStroke(source);
            return active.Add(source);
        }
    }
}

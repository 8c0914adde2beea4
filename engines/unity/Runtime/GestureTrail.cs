using System.Collections.Generic;
using UnityEngine;

namespace Tdg
{
    /// <summary>Draws a trail behind the mouse and each finger. It turns gold for a gesture, and red for a miss.</summary>
    [AddComponentMenu("Input/Gesture Trail"), RequireComponent(typeof(GestureBridge))]
    public sealed class GestureTrail : MonoBehaviour
    {
        const int MostPoints = 300, StreamPoints = 50; // a trail's length in points, with a button and without
        const float LeastStep = 3; // pixels that the pointer must move to add a point

        public Color color = new Color(0.47f, 0.86f, 1), recognizedColor = new Color(1, 0.82f, 0.4f), rejectedColor = new Color(0.94f, 0.44f, 0.48f);
        public float width = 8, fadeSeconds = 0.8f;

        sealed class Line
        {
            public readonly List<Vector2> Points = new List<Vector2>();
            public string Source;
            public Color? Verdict;
            public float Moved;
            public bool Ended;
        }

        readonly List<Line> lines = new List<Line>();
        GestureBridge bridge;
        GestureClient client;

        void OnEnable() { (bridge = GetComponent<GestureBridge>()).PointerMoved += Extend; }

        void OnDisable() { bridge.PointerMoved -= Extend; }

        void Update()
        {
            if (bridge.Client != client && (client = bridge.Client) != null)
            {
                client.GestureRecognized += gesture => Judge(recognizedColor);
                client.StrokeRejected += source => Judge(rejectedColor);
            }
            foreach (var line in lines) line.Ended |= bridge.mode == GestureBridge.InputMode.Strokes && !bridge.IsDrawing(line.Source);
            lines.RemoveAll(line => Thinned(line) <= 0);
        }

        void OnGUI()
        {
            if (Event.current.type != EventType.Repaint) return;
            foreach (var line in lines) Ink.Draw(line.Points, line.Verdict ?? color, width * Thinned(line), taper: 0.35f);
        }

        void Extend(string source, Vector2 position)
        {
            var line = lines.Find(each => each.Source == source && !each.Ended);
            if (line == null) lines.Add(line = new Line { Source = source, Moved = Time.unscaledTime });
            var place = new Vector2(position.x, Screen.height - position.y);
            if (line.Points.Count > 0 && (place - line.Points[line.Points.Count - 1]).magnitude < LeastStep) return;
            if (line.Points.Count >= (bridge.IsDrawing(source) ? MostPoints : StreamPoints)) line.Points.RemoveAt(0);
            line.Points.Add(place);
            line.Moved = Time.unscaledTime;
        }

        // Colours every line that has ended, since one drawing may have several strokes or fingers.
        void Judge(Color verdict)
        {
            foreach (var line in lines.FindAll(each => each.Verdict == null && (each.Ended || !bridge.IsDrawing(each.Source))))
            {
                line.Verdict = verdict;
                line.Ended = true;
                line.Moved = Time.unscaledTime;
            }
        }

        // The share of its width that a line has left: 1 while it is drawn, and 0 when it has faded.
        float Thinned(Line line) { return !line.Ended && bridge.IsDrawing(line.Source) ? 1 : 1 - (Time.unscaledTime - line.Moved) / fadeSeconds; }
    }
}

using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace Tdg
{
    /// <summary>Draws strokes in OnGUI, which needs no camera, material or render pipeline. y grows downwards.</summary>
    public static class Ink
    {
        /// <summary>An example's strokes as they look from the front, scaled and moved to fill an area.</summary>
        public static List<List<Vector2>> Fit(Samples example, bool yUp, Rect area)
        {
            if (example == null || example.Dimensions < 2) return new List<List<Vector2>>();
            var points = Enumerable.Range(0, example.Count).Select(i => i * example.Dimensions)
                .Select(first => new Vector2((float)example.Points[first], (float)example.Points[first + 1] * (yUp ? -1 : 1))).ToArray();
            Vector2 low = points.Aggregate(Vector2.Min), high = points.Aggregate(Vector2.Max), box = high - low;
            var scale = Mathf.Min(area.width / Mathf.Max(box.x, 1e-9f), area.height / Mathf.Max(box.y, 1e-9f));
            return example.Strokes().Select(stroke => stroke.Select(i => area.center + (points[i] - (low + high) * 0.5f) * scale).ToList()).ToList();
        }

        public static float Length(List<Vector2> stroke) { return stroke.Skip(1).Select((point, i) => (point - stroke[i]).magnitude).Sum(); }

        /// <summary>Draws up to a length of it. With a taper under 1, it starts that much thinner.</summary>
        public static void Draw(List<Vector2> stroke, Color color, float width, float length = float.PositiveInfinity, float taper = 1)
        {
            var before = GUI.matrix;
            for (var i = 1; i < stroke.Count && length > 0; i++)
            {
                var step = stroke[i] - stroke[i - 1];
                var thickness = width * Mathf.Lerp(taper, 1, i / (float)stroke.Count);
                GUIUtility.RotateAroundPivot(Mathf.Atan2(step.y, step.x) * Mathf.Rad2Deg, stroke[i - 1]);
                Capsule(stroke[i - 1], Mathf.Min(step.magnitude, length), thickness, color);
                GUI.matrix = before;
                length -= step.magnitude;
            }
        }

        /// <summary>A line to the right with round ends. With no length, it is a dot.</summary>
        public static void Capsule(Vector2 start, float length, float width, Color color)
        {
            var box = new Rect(start.x - width / 2, start.y - width / 2, length + width, width);
            GUI.DrawTexture(box, Texture2D.whiteTexture, ScaleMode.StretchToFill, true, 0, color, 0, width / 2);
        }
    }
}

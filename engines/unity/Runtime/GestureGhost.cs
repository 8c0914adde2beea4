using System.Linq;
using UnityEngine;

namespace Tdg
{
    /// <summary>Shows a player what to draw: a gesture that draws itself from a dot at its start, over and over.</summary>
    [AddComponentMenu("Input/Gesture Ghost")]
    public sealed class GestureGhost : MonoBehaviour
    {
        const float Rest = 0.6f; // how long the finished gesture stays before it restarts, as a share of seconds

        public GestureBridge bridge;
        public string gesture = "";
        public Color color = new Color(0.47f, 0.86f, 1), outlineColor = new Color(0.17f, 0.29f, 0.4f);
        [Tooltip("In pixels. It is drawn where the main camera sees this object.")]
        public float size = 80, width = 6;
        public float seconds = 1.2f;

        void OnGUI()
        {
            var client = bridge ? bridge.Client as InGameClient : null;
            if (client == null || !Camera.main || Event.current.type != EventType.Repaint) return;
            var seen = Camera.main.WorldToScreenPoint(transform.position);
            var strokes = Ink.Fit(client.ExampleOf(gesture), client.YUp, new Rect(seen.x - size / 2, Screen.height - seen.y - size / 2, size, size));
            if (seen.z < 0 || strokes.Count == 0) return;
            var left = strokes.Sum(stroke => Ink.Length(stroke)) * Mathf.SmoothStep(0, 1, seconds > 0 ? Time.time / seconds % (1 + Rest) : 1);
            foreach (var stroke in strokes) Ink.Draw(stroke, outlineColor, width);
            foreach (var stroke in strokes)
            {
                Ink.Draw(stroke, color, width, left);
                left -= Ink.Length(stroke);
            }
            Ink.Capsule(strokes[0][0], 0, 2.4f * width, color);
        }
    }
}

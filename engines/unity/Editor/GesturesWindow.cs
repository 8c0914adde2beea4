using System.Collections.Generic;
using System.IO;
using System.Linq;
using UnityEditor;
using UnityEngine;

namespace Tdg
{
    /// <summary>Window > Gestures: name a gesture, draw it, and try it.</summary>
    sealed class GesturesWindow : EditorWindow
    {
        [SerializeField] string file = Packs.UsualFile, gesture = "";
        [SerializeField] int tab;

        readonly List<List<Vector2>> strokes = new List<List<Vector2>>();
        // The file's text before each change, and as we last left it.
        readonly Stack<string> earlier = new Stack<string>();
        string latest, note = "";
        List<Gesture> matches = new List<Gesture>();
        InGameClient client;
        bool pressed, judged;

        string FilePath => Path.Combine(Application.streamingAssetsPath, Path.ChangeExtension(file, ".json"));
        string FileText => File.Exists(FilePath) ? File.ReadAllText(FilePath) : PackFile.Empty().ToJson();

        [MenuItem("Window/Gestures")]
        static void Open() { GetWindow<GesturesWindow>("Gestures"); }

        void OnEnable() { Load(); }

        void OnFocus() { if (client != null && FileText != latest) Load(); }

        void OnDisable() { client?.Dispose(); }

        void Update() { client?.Poll(); }

        void OnGUI()
        {
            var chosen = EditorGUILayout.DelayedTextField("Pack, in StreamingAssets", file);
            if (chosen != file && chosen.Trim() != "")
            {
                file = chosen;
                Load();
            }
            tab = GUILayout.Toolbar(tab, new[] { "Teach", "Try" });
            gesture = EditorGUILayout.TextField("Gesture", gesture);
            FollowPad(GUILayoutUtility.GetRect(100, 200, GUILayout.ExpandWidth(true), GUILayout.ExpandHeight(true)));
            EditorGUILayout.HelpBox(note + "\nThe pack has: " + string.Join(", ", client.Gestures), MessageType.None);
            for (var i = 0; i < 3; i++)
            {
                var bar = GUILayoutUtility.GetRect(100, 18);
                if (i < matches.Count) EditorGUI.ProgressBar(bar, matches[i].Confidence, matches[i].Name);
            }
            if (GUILayout.Button("Delete this gesture"))
            {
                client.ForgetExamples(gesture.Trim());
                Changed("Deleted.");
            }
            if (GUILayout.Button("Undo") && earlier.Count > 0 && FileText == latest)
            {
                PackFile.Parse(earlier.Pop()).Save(FilePath);
                latest = FileText;
                Load();
            }
        }

        // The file is opened as a game's recorded examples are, so each drawing is saved and learned at once.
        void Load()
        {
            if (FileText != latest) earlier.Clear(); // undo must leave another program's changes alone
            latest = FileText;
            client?.Dispose();
            client = new InGameClient(double.PositiveInfinity);
            client.Trouble += Say;
            client.ExampleRecorded += (name, examples) => { if (examples > 0) Changed($"Saved. \"{name}\" has {examples}."); };
            client.OnDrawing = drawing =>
            {
                matches = client.Rank(drawing);
                Say(matches.Any(match => match.Confidence >= 0.5f) ? $"That is \"{matches[0].Name}\"." : "No gesture. From half, a bar is accepted.");
            };
            client.Open(PackFile.Empty(), FilePath);
        }

        void FollowPad(Rect pad)
        {
            var input = Event.current;
            if (input.type == EventType.Repaint)
            {
                EditorGUI.DrawRect(pad, new Color(0.06f, 0.07f, 0.125f));
                foreach (var stroke in strokes) Ink.Draw(stroke, new Color(0.47f, 0.86f, 1), 4);
            }
            if (input.type == EventType.MouseDown && input.button == 0 && pad.Contains(input.mousePosition))
            {
                if (judged) strokes.Clear();
                judged = false;
                pressed = true;
                strokes.Add(new List<Vector2>());
                client.RecordExample(tab == 0 ? gesture.Trim() : "");
                client.BeginStroke("mouse");
                GUIUtility.hotControl = GUIUtility.GetControlID(FocusType.Passive); // to get a release outside the window
            }
            var lifted = input.rawType == EventType.MouseUp;
            if (!pressed || !(input.isMouse || lifted)) return;
            strokes.Last().Add(input.mousePosition);
            client.SendPoint("mouse", input.mousePosition.x, input.mousePosition.y);
            Repaint();
            if (!lifted) return;
            pressed = false;
            GUIUtility.hotControl = 0;
            client.EndStroke("mouse");
        }

        void Changed(string words)
        {
            if (FileText != latest) earlier.Push(latest);
            latest = FileText;
            Say(words);
        }

        void Say(string words)
        {
            note = words;
            judged = true;
            Repaint();
        }
    }
}

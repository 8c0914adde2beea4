using System.Collections.Generic;
using System.IO;
using UnityEditor;

namespace Tdg
{
    /// <summary>Shows a GestureBridge's mistakes under its fields.</summary>
    [CustomEditor(typeof(GestureBridge))]
    sealed class GestureBridgeEditor : UnityEditor.Editor
    {
        readonly List<string> mistakes = new List<string>();

        void OnEnable() { Check(); }

        public override void OnInspectorGUI()
        {
            var changed = DrawDefaultInspector();
            foreach (var mistake in mistakes) EditorGUILayout.HelpBox(mistake, MessageType.Warning);
            if (changed) Check();
        }

        void Check()
        {
            var bridge = (GestureBridge)target;
            string pack;
            mistakes.Clear();
            try { mistakes.AddRange(bridge.Mistakes(bridge.startBridge ? Packs.Find(bridge.pack, out pack).Dimensions : 0)); }
            catch (InvalidDataException error) { mistakes.Add(error.Message); }
        }
    }
}

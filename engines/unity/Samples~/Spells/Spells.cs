using Tdg;
using UnityEngine;

/// <summary>Add this to an empty GameObject, press Play, hold the button and draw.</summary>
[RequireComponent(typeof(GestureBridge), typeof(GestureTrail))]
public sealed class Spells : MonoBehaviour
{
    string last = "Hold the button and draw a circle, a star or a heart.";

    void Start()
    {
        var bridge = GetComponent<GestureBridge>();
        bridge.pack = "shapes";
        bridge.gestureRecognized.AddListener((gesture, confidence, center) => last = gesture + " at " + center);
    }

    void OnGUI() { GUI.Label(new Rect(20, 20, 800, 40), last); }
}

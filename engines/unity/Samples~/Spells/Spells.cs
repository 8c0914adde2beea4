using Tdg;
using UnityEngine;

/// <summary>Add this to an empty GameObject, press Play, hold the button and draw a star.</summary>
[RequireComponent(typeof(GestureBridge))]
public sealed class Spells : MonoBehaviour
{
    GestureBridge bridge;
    string last = "Hold the button and draw a star, a spiral or a house.";

    void Start()
    {
        bridge = GetComponent<GestureBridge>();
        bridge.gestureRecognized.AddListener((gesture, confidence, center) => last = gesture + " at " + center);
    }

    void OnGUI()
    {
        var connected = bridge.Client != null && bridge.Client.Connected;
        GUI.Label(new Rect(20, 20, 800, 40), connected ? last : "Starting the bridge...");
    }
}

// Stands in for as much of Unity as the package uses, so that its glue compiles and its input can be scripted.
// It draws nothing, and says nothing of how Unity itself behaves.
using System;
using System.Collections.Generic;
using System.IO;

namespace UnityEngine
{
    public class Object
    {
        public string name = "wand";
        public static implicit operator bool(Object thing) { return thing != null; }
    }
    public class MonoBehaviour : Object
    {
        public Transform transform;
        public T GetComponent<T>() { return default(T); }
    }
    public class Transform : Object { public Vector3 position, right; public Quaternion rotation; }
    public class TextAsset : Object { public string text; }
    public class Texture2D : Object { public static Texture2D whiteTexture; }
    public class Camera : Object
    {
        public static Camera main;
        public Vector3 WorldToScreenPoint(Vector3 place) { return place; }
    }
    public struct Vector2
    {
        public float x, y;
        public Vector2(float x, float y) { this.x = x; this.y = y; }
        public static Vector2 zero => new Vector2();
        public float magnitude => (float)Math.Sqrt(x * x + y * y);
        public static Vector2 Min(Vector2 a, Vector2 b) { return new Vector2(Math.Min(a.x, b.x), Math.Min(a.y, b.y)); }
        public static Vector2 Max(Vector2 a, Vector2 b) { return new Vector2(Math.Max(a.x, b.x), Math.Max(a.y, b.y)); }
        public static Vector2 operator +(Vector2 a, Vector2 b) { return new Vector2(a.x + b.x, a.y + b.y); }
        public static Vector2 operator -(Vector2 a, Vector2 b) { return a + b * -1; }
        public static Vector2 operator *(Vector2 a, float k) { return new Vector2(a.x * k, a.y * k); }
    }
    public struct Vector3 { public float x, y, z; }
    public struct Quaternion { public float x, y, z, w; }
    public struct Color { public Color(float r, float g, float b) { } }
    public struct Rect
    {
        public float width, height;
        public Vector2 center;
        public Rect(float x, float y, float w, float h) { width = w; height = h; center = new Vector2(x + w / 2, y + h / 2); }
        public bool Contains(Vector2 place) { return true; }
    }
    public static class Mathf
    {
        public const float Rad2Deg = 57.29578f;
        public static Func<float, float, float> Min = Math.Min, Max = Math.Max, Atan2 = (y, x) => (float)Math.Atan2(y, x);
        public static Func<float, float, float, float> Lerp, SmoothStep;
    }
    public enum TouchPhase { Began, Moved, Canceled }
    public enum CursorLockMode { None, Locked }
    public enum EventType { Repaint, MouseDown, MouseUp }
    public enum ScaleMode { StretchToFill }
    public enum FocusType { Passive }
    public struct Touch { public int fingerId; public Vector2 position; public TouchPhase phase; }
    public static class Input
    {
        public static List<Touch> touches = new List<Touch>();
        public static Vector2 mousePosition;
        public static bool mousePresent = true, held, wasHeld;
        public static int touchCount => touches.Count;
        public static Touch GetTouch(int i) { return touches[i]; }
        public static bool GetMouseButton(int button) { return held; }
        public static bool GetMouseButtonDown(int button) { return held && !wasHeld; }
        public static float GetAxisRaw(string axis) { return 0; }
    }
    public static class Cursor { public static CursorLockMode lockState; }
    public static class Screen { public static int height = 1024; }
    public static class Time { public static float time, unscaledTime; }
    public static class Debug { public static void LogWarning(string words, Object about) { } }
    public static class Application { public static string streamingAssetsPath, persistentDataPath; }
    public static class Resources
    {
        public static string folder;
        public static TextAsset Load<T>(string name)
        {
            var path = Path.Combine(folder, name + ".json");
            return File.Exists(path) ? new TextAsset { text = File.ReadAllText(path) } : null;
        }
    }
    public class Event { public static Event current; public EventType type, rawType; public int button; public bool isMouse; public Vector2 mousePosition; }
    public static class GUI
    {
        public static object matrix;
        public static Action<Rect, string> Label;
        public static Action<Rect, Texture2D, ScaleMode, bool, float, Color, float, float> DrawTexture;
    }
    public static class GUIUtility
    {
        public static int hotControl;
        public static Func<FocusType, int> GetControlID;
        public static Action<float, Vector2> RotateAroundPivot;
    }
    public static class GUILayout
    {
        public static Func<int, string[], int> Toolbar;
        public static Func<string, bool> Button;
        public static Func<bool, object> ExpandWidth, ExpandHeight;
    }
    public static class GUILayoutUtility { public static Rect GetRect(float width, float height, params object[] options) { return new Rect(); } }
    public class SerializeField : Attribute { }
    public class TooltipAttribute : Attribute { public TooltipAttribute(string words) { } }
    public class HeaderAttribute : Attribute { public HeaderAttribute(string words) { } }
    public class AddComponentMenu : Attribute { public AddComponentMenu(string path) { } }
    public class DefaultExecutionOrder : Attribute { public DefaultExecutionOrder(int order) { } }
    public class RequireComponent : Attribute { public RequireComponent(params Type[] kinds) { } }
}

namespace UnityEngine.Events
{
    public class UnityEvent<A, B, C>
    {
        Action<A, B, C> listeners = delegate { };
        public void AddListener(Action<A, B, C> listener) { listeners += listener; }
        public void Invoke(A a, B b, C c) { listeners(a, b, c); }
    }
}

namespace UnityEngine.Networking
{
    public class UnityWebRequest : IDisposable
    {
        public enum Result { Success }
        public Result result;
        public bool isDone;
        public TextAsset downloadHandler;
        public static UnityWebRequest Get(string address) { return null; }
        public UnityWebRequest SendWebRequest() { return this; }
        public void Dispose() { }
    }
}

namespace UnityEditor
{
    using UnityEngine;

    public enum MessageType { None, Warning }
    public class Editor { public UnityEngine.Object target; public virtual void OnInspectorGUI() { } public bool DrawDefaultInspector() { return false; } }
    public class EditorWindow { public static void GetWindow<T>(string title) { } public void Repaint() { } }
    public class CustomEditor : Attribute { public CustomEditor(Type kind) { } }
    public class MenuItem : Attribute { public MenuItem(string path) { } }
    public static class EditorGUI { public static Action<Rect, Color> DrawRect; public static Action<Rect, float, string> ProgressBar; }
    public static class EditorGUILayout { public static Action<string, MessageType> HelpBox; public static Func<string, string, string> TextField, DelayedTextField; }
}

using System.Collections.Generic;
using UnityEngine;
#if ENABLE_INPUT_SYSTEM
using UnityEngine.InputSystem;
#endif

namespace Tdg
{
    struct PointerState
    {
        public string Source;
        public Vector2 Position;
        public bool Pressed;
    }

    /// <summary>The fingers on the screen or, if there are none, the mouse; from either input system.</summary>
    static class Pointers
    {
        const float AxisToPixels = 10; // the old input manager's default sensitivity is 0.1
        static Vector2 mousePlace;

        public static void Read(List<PointerState> pointers)
        {
            pointers.Clear();
#if ENABLE_INPUT_SYSTEM
            if (Touchscreen.current != null)
                foreach (var touch in Touchscreen.current.touches)
                    if (touch.press.isPressed) Add(pointers, "touch " + touch.touchId.ReadValue(), touch.position.ReadValue(), true);
            var pointer = UnityEngine.InputSystem.Pointer.current;
            if (pointer != null && !(pointer is Touchscreen) && pointers.Count == 0)
                Add(pointers, "mouse", MousePlace(pointer.position.ReadValue(), pointer.delta.ReadValue()), pointer.press.isPressed);
#else
            for (var i = 0; i < Input.touchCount; i++)
                Add(pointers, "touch " + Input.GetTouch(i).fingerId, Input.GetTouch(i).position, true);
            if (Input.mousePresent && pointers.Count == 0)
                Add(pointers, "mouse", MousePlace(Input.mousePosition, new Vector2(Input.GetAxisRaw("Mouse X"), Input.GetAxisRaw("Mouse Y")) * AxisToPixels), Input.GetMouseButton(0));
#endif
        }

        // A locked cursor stays in the middle of the window, and only says how far it has moved.
        static Vector2 MousePlace(Vector2 position, Vector2 motion)
        {
            mousePlace = Cursor.lockState == CursorLockMode.Locked ? mousePlace + motion : position;
            return mousePlace;
        }

        static void Add(List<PointerState> pointers, string source, Vector2 position, bool pressed)
        {
            pointers.Add(new PointerState { Source = source, Position = position, Pressed = pressed });
        }
    }
}

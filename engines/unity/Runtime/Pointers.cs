// ENABLE_INPUT_SYSTEM only says that the Input System is switched on. Tdg.asmdef defines TDG_INPUT_SYSTEM if it is installed.
#if ENABLE_INPUT_SYSTEM && TDG_INPUT_SYSTEM
#define NEW_INPUT
#endif
using System.Collections.Generic;
using UnityEngine;
#if NEW_INPUT
using UnityEngine.InputSystem;
#endif

namespace Tdg
{
    public enum Trigger { None, Left, Right }

    struct PointerState
    {
        public string Source;
        public Vector2 Position;
        public bool Pressed, Began;
        /// <summary>The system has taken the touch, as for a swipe from the screen's edge.</summary>
        public bool Cancelled;
    }

    /// <summary>The fingers on the screen or, if there are none, the mouse; from either input system.</summary>
    static class Pointers
    {
#if NEW_INPUT || ENABLE_LEGACY_INPUT_MANAGER
        public static bool Readable => true;
        static Vector2 mousePlace;

        // A locked cursor stays in the middle of the window, and only says how far it has moved.
        static PointerState Mouse(Vector2 position, Vector2 motion, bool pressed, bool began)
        {
            mousePlace = Cursor.lockState == CursorLockMode.Locked && !began ? mousePlace + motion : position;
            return new PointerState { Source = "mouse", Position = mousePlace, Pressed = pressed, Began = began };
        }
#else
        public static bool Readable => false;
#endif

        public static void Read(List<PointerState> pointers)
        {
            pointers.Clear();
#if NEW_INPUT
            var touching = false;
            for (var i = 0; Touchscreen.current != null && i < Touchscreen.current.touches.Count; i++)
            {
                var touch = Touchscreen.current.touches[i];
                var cancelled = touch.phase.ReadValue() == UnityEngine.InputSystem.TouchPhase.Canceled;
                touching |= touch.press.isPressed;
                if (touch.press.isPressed || cancelled)
                    pointers.Add(new PointerState { Source = "touch " + i, Position = touch.position.ReadValue(), Pressed = true, Began = touch.press.wasPressedThisFrame, Cancelled = cancelled });
            }
            var pointer = UnityEngine.InputSystem.Pointer.current;
            if (pointer != null && !(pointer is Touchscreen) && !touching)
                pointers.Add(Mouse(pointer.position.ReadValue(), pointer.delta.ReadValue(), pointer.press.isPressed, pointer.press.wasPressedThisFrame));
#elif ENABLE_LEGACY_INPUT_MANAGER
            const float AxisToPixels = 10; // the input manager's default sensitivity is 0.1
            for (var i = 0; i < Input.touchCount; i++)
            {
                var touch = Input.GetTouch(i);
                pointers.Add(new PointerState { Source = "touch " + touch.fingerId, Position = touch.position, Pressed = true, Began = touch.phase == TouchPhase.Began, Cancelled = touch.phase == TouchPhase.Canceled });
            }
            if (!Input.mousePresent || pointers.Count > 0) return;
            var locked = Cursor.lockState == CursorLockMode.Locked;
            var motion = locked ? new Vector2(Input.GetAxisRaw("Mouse X"), Input.GetAxisRaw("Mouse Y")) * AxisToPixels : Vector2.zero;
            pointers.Add(Mouse(Input.mousePosition, motion, Input.GetMouseButton(0), Input.GetMouseButtonDown(0)));
#endif
        }

        public static bool IsPulled(Trigger trigger)
        {
            var pulled = false;
#if TDG_XR
            if (trigger != Trigger.None)
                UnityEngine.XR.InputDevices.GetDeviceAtXRNode(trigger == Trigger.Left ? UnityEngine.XR.XRNode.LeftHand : UnityEngine.XR.XRNode.RightHand)
                    .TryGetFeatureValue(UnityEngine.XR.CommonUsages.triggerButton, out pulled);
#endif
            return pulled;
        }
    }
}

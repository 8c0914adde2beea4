@tool
extends RefCounted
## Turns a Node3D's motion into a GestureBridge's strokes and streams.
##
## Forward is -z in Godot, and +z in a pack, as it is in Unity and VMC.

## The numbers of coordinates that one node can give: its position, its rotation, or both.
const DIMENSIONS := [3, 4, 7]
const PULLED := 0.5  # an analogue trigger draws past this share of its travel


static func follow(bridge: Node, dimensions: int, strokes: bool) -> void:
	var tracked: Node3D = bridge.tracked
	var source := String(tracked.name)
	var controller := controller_of(tracked)
	if controller and not controller.get_has_tracking_data():
		bridge.leave(source)
		return
	var has_button: bool = strokes and (controller or InputMap.has_action(bridge.draw_action))
	var held := has_button and _is_held(bridge.draw_action, controller)
	if held and not bridge.is_drawing(source):
		bridge.begin_stroke(source)
	if not strokes or bridge.is_drawing(source):
		if is_instance_valid(bridge.reference):
			var body: Transform3D = bridge.reference.global_transform
			# The heading comes from the body's right axis, which stays level when a headset looks up or down.
			var heading := rad_to_deg(atan2(body.basis.x.z, body.basis.x.x))
			bridge.move_body(source, body.origin * Vector3(1, 1, -1), heading)
		bridge.send_point(source, _point(tracked.global_transform, dimensions))
	if has_button and not held and bridge.is_drawing(source):
		bridge.end_stroke(source)


## The node itself, or the controller that it is attached to, as a wand's tip is.
static func controller_of(node: Node) -> XRController3D:
	while node and not node is XRController3D:
		node = node.get_parent()
	return node


static func _is_held(action: StringName, controller: XRController3D) -> bool:
	if InputMap.has_action(action):
		return Input.is_action_pressed(action)
	if action:
		return controller.get_float(action) > PULLED
	return controller.is_button_pressed(&"trigger_click") or controller.get_float(&"trigger") > PULLED


static func _point(pose: Transform3D, dimensions: int) -> Array:
	var place := [pose.origin.x, pose.origin.y, -pose.origin.z]
	var turn := pose.basis.get_rotation_quaternion()
	var rotation := [-turn.x, -turn.y, turn.z, turn.w]
	return rotation if dimensions == 4 else place + rotation if dimensions == 7 else place

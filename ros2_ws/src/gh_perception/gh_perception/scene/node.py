"""The scene node."""

from geometry_msgs.msg import PoseStamped
from sensor_msgs.msg import CameraInfo, Image, JointState
from std_srvs.srv import Trigger

from gh_core import topics
from gh_core.clock import SECOND
from gh_core.ros.images import depth_from_message, image_from_message, intrinsics_from_message
from gh_core.ros.interfaces import scene_to_message
from gh_core.ros.messages import joints_from_message, stamp_of, tool_from_message
from gh_core.ros.node import RELIABLE, GraphNode, run_node
from gh_interfaces.msg import SceneObjects
from gh_perception.scene.outlines import with_outlines
from gh_perception.scene.pairing import StampedImage, ViewPairing
from gh_perception.scene.tracker import SceneTracker


class SceneNode(GraphNode):
    def __init__(self) -> None:
        super().__init__("scene")
        self._robot, self._task = self.robot_parameter(), self.task_parameter()
        self._hand_eye = self._robot.hand_eye.transform()
        self._tracker = SceneTracker(self._task, self._robot)
        self._views = ViewPairing()
        self._published = self.now()
        self._objects = self.create_publisher(SceneObjects, topics.SCENE_OBJECTS, RELIABLE)
        names = self._robot.topics
        self.listen(CameraInfo, names.camera_info, self._on_camera_info)
        self.listen(JointState, names.joint_states, self._on_joints)
        self.listen(PoseStamped, topics.TCP_POSE, self._on_tool)
        self.listen(Image, names.depth, self._on_depth)
        self.listen(Image, names.segmentation, self._on_segmentation)
        self.create_service(Trigger, topics.SCENE_RESET, self._on_reset)

    def problem(self) -> str:
        if self.now() - self._published < SECOND:
            return ""
        names = self._robot.topics
        return f"No view: it needs {names.depth}, {names.segmentation}, {names.camera_info} and {topics.TCP_POSE}."

    def _on_camera_info(self, message: CameraInfo) -> None:
        self._views.intrinsics = intrinsics_from_message(message)

    def _on_joints(self, message: JointState) -> None:
        self._views.joints.add(joints_from_message(message, self._robot))

    def _on_tool(self, message: PoseStamped) -> None:
        self._views.tool.add(tool_from_message(message))
        self._perceive()

    def _on_depth(self, message: Image) -> None:
        self._views.depth.add(StampedImage(stamp_of(message), depth_from_message(message)))
        self._perceive()

    def _on_segmentation(self, message: Image) -> None:
        self._views.segmentation.add(StampedImage(stamp_of(message), image_from_message(message)))
        self._perceive()

    def _perceive(self) -> None:
        if view := self._views.take():
            images, tool, opening = view
            scene = self._tracker.update(images, tool, opening)
            scene = with_outlines(scene, self._task, images.intrinsics, tool.transform @ self._hand_eye)
            self._objects.publish(scene_to_message(scene))
            self._published = self.now()

    def _on_reset(self, _: Trigger.Request, __: Trigger.Response) -> Trigger.Response:
        self._tracker.forget()
        self._views.done_until = self.now()  # Images already on their way show the old layout.
        return Trigger.Response(success=True, message="Forgot every object.")


def main() -> None:
    run_node(SceneNode)


if __name__ == "__main__":
    main()

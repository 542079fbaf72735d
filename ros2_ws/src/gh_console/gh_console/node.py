"""The console node."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from queue import SimpleQueue

import cv2
from std_msgs.msg import Bool

from gh_console.ros.browser_camera import BrowserCameraRelay
from gh_console.ros.feeds import Feeds
from gh_console.ros.services import GraphServices
from gh_console.state.background_calls import BackgroundCalls, Submit
from gh_console.state.controls import Controls
from gh_console.state.policies.commands import split_command
from gh_console.state.policies.watching import Watcher
from gh_console.state.snapshot import PlayerStatus, Snapshot
from gh_console.state.teaching import Teaching
from gh_console.web.layout import Mode, lay_out, parse_mode
from gh_console.web.server import LocalServer
from gh_core.clock import CONTROL_RATE
from gh_core.processes import ros_arguments
from gh_core.ros import topics
from gh_core.ros.interfaces import command_to_message
from gh_core.ros.node import RELIABLE, GraphNode, run_node
from gh_core.web.browser import open_browser
from gh_core.web.origins import LOOPBACK
from gh_data.episode import as_recorded, read_episode
from gh_data.folders import find_one_bag
from gh_interfaces.msg import ToolCommand
from gh_perception.hands.camera import is_browser

DRAW_RATE = 15


class ConsoleNode(GraphNode):
    """With no browser connected it has no subscriptions, and its timers are stopped."""

    def __init__(self) -> None:
        super().__init__("console")
        robot = self.robot_parameter()
        task = self.task_parameter(robot)
        port = self.parameter("port", 8080, "The page's port; 0 takes any free one.")
        host = self.parameter("host", LOOPBACK, "The address to serve the page on. Any other needs GHOSTHANDS_TOKEN.")
        browser = self.parameter("browser", True, "Open the page in the default browser.")
        mirrored = self.parameter("mirrored", False, "The webcam's frames are already mirrored.")
        self._mode = parse_mode(self.parameter("mode", "teleop", "teleop, policy, correct, replay or calibrate."))

        if bag := self.parameter("bag", "", "The bag that is being played, whose own task is then shown."):
            episode = read_episode(find_one_bag(Path(bag)))
            task, robot = episode.task if episode else task, as_recorded(robot, episode)

        self._inbox: SimpleQueue[Callable[[], object]] = SimpleQueue()
        self._doorbell = self.create_guard_condition(self._on_input)
        self._requests = self.create_publisher(ToolCommand, topics.TELEOP_COMMAND, RELIABLE)
        self._takeover = self.create_publisher(Bool, topics.TELEOP_TAKEOVER, RELIABLE)
        self._taken_over = False
        self._draw_timer = self.create_timer(1 / DRAW_RATE, self._draw, autostart=False)
        self._drive_timer = self.create_timer(1 / CONTROL_RATE, self._drive, autostart=False)
        self._feeds: Feeds | None = None
        self._lanes: list[BackgroundCalls] = []
        self._closed = False
        services = GraphServices(self, real=robot.drivers is not None)
        self._controls = Controls(robot, task, services, self._new_lane, self.now)
        self._teaching = self._new_teaching(services)
        self._controls.player.status = PlayerStatus(
            rate=self.parameter("rate", 1.0, "The rate that the player starts at."),
            paused=self.parameter("paused", False, "Whether the player starts paused."),
        )
        if bag:
            self._controls.player.open(find_one_bag(Path(bag)), robot)

        self._server = LocalServer(port, host)
        self._parts = lay_out(self._server, self._controls, self._post, self._mode, self._teaching, mirrored=mirrored)
        if is_browser(self.parameter("camera", "", "The hand's camera. If it is browser, the page sends its webcam.")):
            BrowserCameraRelay(self, self._server)
        self._server.on_client_connect(lambda _: self._post(self._count_viewers))
        self._server.on_client_disconnect(lambda _: self._post(self._count_viewers))
        self.get_logger().info(f"Console: {self._server.url}")
        if browser and host == LOOPBACK:  # A token would show in the browser's command line.
            open_browser(self._server.url)

    def close(self) -> None:
        self._closed = True
        for lane in self._lanes:
            lane.close()
        self._server.stop()
        self._teaching.close()

    def report(self) -> None:
        self._on_input()
        super().report()

    def _new_teaching(self, services: GraphServices) -> Teaching:
        learn = self.parameter("learn_command", "", "What the Learn button runs. Without it there is no button.")
        practice = self.parameter("practice_command", "", "What the Practise button runs, likewise.")
        policy = self.parameter(
            "policy_command", "", "What starts the policy node. Without it there is no Watch button."
        )
        coach = self.parameter("coach_command", "", "What starts the coach node beside it.")
        task, robot, sim = (self.get_parameter(name).value for name in ("task", "robot", "sim"))

        def node(command: str, own: dict[str, object]) -> list[str]:
            arguments = ros_arguments({"robot": str(robot), "sim": sim, **own})
            return [*split_command(command), *arguments, "-r", f"__ns:={self.get_namespace()}"]

        watcher = Watcher(self._controls, services, partial(node, policy), partial(node, coach))
        lane, world = self._new_lane(), (str(task), str(robot))
        return Teaching(
            self._controls,
            services,
            lane,
            world,
            split_command(learn),
            watcher if policy and coach else None,
            practice=split_command(practice),
        )

    def _new_lane(self) -> Submit:
        self._lanes.append(BackgroundCalls(self._post))
        return self._lanes[-1].submit

    def _post(self, work: Callable[[], object]) -> None:
        if not self._closed:
            self._inbox.put(work)
            self._doorbell.trigger()

    def _on_input(self) -> None:
        """The timers call this too, so that a press is never stranded if its wake-up is missed."""
        if self._inbox.empty():
            return
        if self._feeds:
            self._feeds.poll(topics.COMMAND, topics.TCP_POSE)  # To take over from where the arm is now.
        while not self._inbox.empty():
            self._inbox.get()()
        self._start_driving()

    def _start_driving(self) -> None:
        if self._controls.pointer.goal and self._drive_timer.is_canceled():
            self._drive_timer.reset()
            self._drive()  # At once, or a policy moves the arm on from where it was taken over, and it doubles back.

    def _count_viewers(self) -> None:
        controls, watched = self._controls, bool(self._server.get_clients())
        if watched and self._feeds is None:
            operator, player = self._mode.has_operator, self._mode is Mode.REPLAY
            self._feeds = Feeds(self, controls.robot, controls.snapshot, with_operator=operator, with_player=player)
            self._draw_timer.reset()
        elif self._feeds and not watched:
            self._feeds.close()
            self._feeds, controls.snapshot = None, Snapshot()
            self._draw_timer.cancel()
            controls.pointer.release()
            controls.flow.look_away()

    def _drive(self) -> None:
        if self._feeds:
            self._feeds.poll(topics.COMMAND)
        request = self._controls.request()
        before, self._taken_over = self._taken_over, request is not None and self._controls.pointer.clings
        if before or self._taken_over:  # Or a stall of this node would look like a hand-back.
            self._takeover.publish(Bool(data=self._taken_over))
        if request:
            self._requests.publish(command_to_message(request))
        else:
            self._drive_timer.cancel()

    def _draw(self) -> None:
        self._on_input()
        if self._feeds:
            self._feeds.poll()
        self._controls.refresh()
        self._teaching.refresh()
        self._start_driving()
        with self._server.atomic():
            for part in self._parts:
                part.draw()


def main() -> None:
    cv2.setNumThreads(1)  # The pictures are small, and the graph needs the other cores.
    run_node(ConsoleNode)


if __name__ == "__main__":
    main()

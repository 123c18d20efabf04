"""A ray caster that knows pipes only from what `export` prints. A pipe is a dense row of spheres."""

import numpy as np


def centre_line(cell, entering, leaving, is_elbow, t):
    if is_elbow:
        return cell + (np.outer(np.sin(t * np.pi / 2) - 1, entering) + np.outer(1 - np.cos(t * np.pi / 2), leaving)) / 2
    return cell + np.where(t[:, None] < 0.5, entering, leaving) * (t[:, None] - 0.5)


def spheres_of(pipe, radius):
    """Rows of x, y, z and radius."""
    cells = np.array(pipe["cells"], float)
    joints = {tuple(joint["cell"]): joint for joint in pipe["joints"]}
    rows = [[*pipe[end]["point"], pipe[end]["radius"]] for end in ("tip", "tail")]
    rows += [[*joint["cell"], joint["radius"]] for joint in joints.values() if joint["type"] == "ball"]
    for index, cell in enumerate(cells):
        joint = joints.get(tuple(pipe["cells"][index]), {})
        straight = cell - cells[index - 1] if index else cells[min(1, len(cells) - 1)] - cell
        start = pipe["tail"]["fraction"] if index == 0 else 0
        end = pipe["tip"]["fraction"] if index == len(cells) - 1 else 1
        own = min(pipe["tip"]["radius"], pipe["tail"]["radius"]) if len(cells) == 1 else radius
        line = centre_line(cell, joint.get("in", straight), joint.get("out", straight), joint.get("type") == "elbow",
                           np.linspace(start, end, 30))
        rows += [[*point, own] for point in line]
    return np.array(rows)


class World:
    def __init__(self, state, width, height):
        self.state, self.size = state, (width, height)
        each = [spheres_of(pipe, state["radius"]) for pipe in state["pipes"]]
        self.spheres = np.concatenate(each)
        self.ids = np.concatenate([[pipe["id"]] * len(own) for pipe, own in zip(state["pipes"], each)])

    def first_hits(self, origins, rays):
        """For unit rays: the distance, infinite for a miss, and the index of the sphere."""
        centres, radii = self.spheres[:, :3], self.spheres[:, 3]
        along = rays @ centres.T - (rays * origins).sum(1)[:, None]
        apart = (centres ** 2).sum(1) - 2 * origins @ centres.T + (origins ** 2).sum(1)[:, None] - along ** 2
        distances = along - np.sqrt(np.maximum(radii ** 2 - apart, 0))
        distances[(apart > radii ** 2) | (distances < 0)] = np.inf
        return distances.min(1), distances.argmin(1)

    def look(self, xs, ys):
        """At these pixels: the id, the depth, the normal and the point."""
        camera = {name: np.array(value) for name, value in self.state["camera"].items()}
        rays = camera["forward"] * camera["focal_length"] + np.outer(xs + 0.5 - self.size[0] / 2, camera["right"])
        rays += np.outer(self.size[1] / 2 - ys - 0.5, camera["up"])
        rays /= np.linalg.norm(rays, axis=1)[:, None]
        distance, sphere = self.first_hits(np.broadcast_to(camera["eye"], rays.shape), rays)
        hit = np.isfinite(distance)
        plane = self.state.get("backdrop", {"point": camera["eye"], "normal": camera["forward"]})
        behind = np.maximum((plane["point"] - camera["eye"]) @ plane["normal"] / (rays @ plane["normal"]), 0)
        distance = np.where(hit, distance, behind)
        points = camera["eye"] + rays * distance[:, None]
        normals = np.where(hit[:, None], (points - self.spheres[sphere, :3]) / self.spheres[sphere, 3:],
                           np.outer(behind > 0, plane["normal"]))
        return self.ids[sphere] * hit, distance * (rays @ camera["forward"]), normals, points

    def light_reaching(self, points, softness):
        """The share of a disc of light that each point sees, from 19 rays."""
        light = np.array(self.state["light"])
        across = np.cross(light, [0, 1, 0]) / np.linalg.norm(np.cross(light, [0, 1, 0]))
        seen = []
        for index in range(19):
            turn, reach = index * 2.39996, softness * np.sqrt((index + 0.5) / 19)
            ray = light + reach * (np.cos(turn) * across + np.sin(turn) * np.cross(light, across))
            rays = np.broadcast_to(ray / np.linalg.norm(ray), points.shape)
            seen.append(np.isinf(self.first_hits(points, rays)[0]))
        return np.mean(seen, 0)

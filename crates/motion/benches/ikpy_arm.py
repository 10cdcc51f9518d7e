"""Solves the benchmark's arm with ikpy. Prints the number of targets met, and the CPU seconds taken."""

import ast
import sys
import time

import numpy
from ikpy.chain import Chain
from ikpy.link import OriginLink, URDFLink

hinges, hand, targets, tolerance = ast.literal_eval(sys.argv[1])
links = [OriginLink()]
for number, (offset, axis, limits) in enumerate(hinges):
    links.append(URDFLink(str(number), offset, [0, 0, 0], rotation=axis, bounds=tuple(numpy.radians(limits))))
links.append(URDFLink("hand", hand, [0, 0, 0], joint_type="fixed"))
chain = Chain(links, active_links_mask=[False] + [True] * len(hinges) + [False])

start = time.thread_time()
poses = [chain.inverse_kinematics(target) for target in targets]
seconds = time.thread_time() - start
misses = [numpy.linalg.norm(chain.forward_kinematics(pose)[:3, 3] - target) for pose, target in zip(poses, targets, strict=True)]
print(sum(miss < tolerance for miss in misses), seconds)

"""Check each export folder named on the command line with the real ONNX and safetensors libraries."""

import hashlib
import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
from safetensors import safe_open


def check_outputs(folder: Path, manifest: dict[str, Any]) -> None:
    cases = json.loads((folder / "golden.json").read_text())
    observation = np.array([c["observation"] for c in cases], np.float32)
    mask = np.array([c["mask"] for c in cases], bool)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(folder / "policy.onnx", options, ["CPUExecutionProvider"])

    def run(observation: Any, mask: Any) -> Any:
        typed = mask.astype({"bool": bool, "float": np.float32}[manifest["mask_type"]])
        return session.run(["probabilities", "value"], {"observation": observation, "mask": typed})

    one_by_one = [run(o[None], m[None]) for o, m in zip(observation, mask, strict=True)]
    worst = 0.0
    for outputs in (run(observation, mask), [np.concatenate(o) for o in zip(*one_by_one, strict=True)]):
        assert (outputs[0][~mask] == 0).all(), "an illegal action has a chance"
        for name, output in zip(("probabilities", "value"), outputs, strict=True):
            golden = np.array([c[name] for c in cases])
            assert (output.dtype, output.shape) == (np.float32, golden.shape)
            np.testing.assert_allclose(output, golden, rtol=0, atol=manifest["tolerance"], err_msg=name)
            worst = max(worst, np.abs(output - golden).max())

    # With huge logits, a single legal action still takes all, and a row without one is all zeros.
    masks = np.eye(manifest["num_actions"] + 1, manifest["num_actions"], dtype=bool)
    probabilities, _ = run(np.repeat(observation[:1] * 1e12, len(masks), axis=0), masks)
    np.testing.assert_allclose(probabilities, masks, rtol=1e-6, atol=0)
    print(f"{len(cases)} cases, largest difference {worst:.1e}")


def check_policy_file(folder: Path, manifest: dict[str, Any], model: onnx.ModelProto) -> None:
    with safe_open(folder / "policy.safetensors", "numpy") as file:
        metadata = file.metadata()
        tensors = {name: file.get_tensor(name) for name in sorted(file.keys())}
    assert metadata["game"] == manifest["game"]
    constants = {t.name: onnx.numpy_helper.to_array(t) for t in model.graph.initializer}
    for name, tensor in tensors.items():
        np.testing.assert_array_equal(tensor, constants[name], strict=True)

    # The checksum, as docs/export.md describes it.
    pairs = [(key, value.encode()) for key, value in sorted(metadata.items()) if key != "sha256"]
    pairs += [(name, tensor.tobytes()) for name, tensor in tensors.items()]
    parts = [part for name, data in pairs for part in (name.encode(), data)]
    digest = hashlib.sha256(b"".join(len(part).to_bytes(8, "little") + part for part in parts))
    assert digest.hexdigest() == metadata["sha256"]


for folder in map(Path, sys.argv[1:]):
    print(folder.name, end=": ", flush=True)
    manifest = json.loads((folder / "manifest.json").read_text())
    model = onnx.load(folder / "policy.onnx")
    onnx.checker.check_model(model, full_check=True)
    check_outputs(folder, manifest)
    check_policy_file(folder, manifest, model)

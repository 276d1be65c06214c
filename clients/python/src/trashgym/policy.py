"""Policies as PyTorch modules, to and from the file that docs/export.md describes."""

import hashlib
import itertools
import json
import os
import pathlib
import tempfile
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from ._client import Client
from ._options import Path, command_flags
from ._rules import spell_rules

try:
    import torch
    from torch import Tensor, nn
except ModuleNotFoundError as error:
    raise ModuleNotFoundError("trashgym.policy needs PyTorch: pip install torch", name=error.name) from error

__all__ = ["Network", "load_policy", "save_policy"]

_FORMAT = {"format": "trashgym policy", "format_version": "1"}


class Network(nn.Module):
    """The network of a policy: ReLU layers, and on the last of them the logits and the value."""

    def __init__(self, inputs: int, hidden: Sequence[int], actions: int) -> None:
        super().__init__()
        widths = [inputs, *hidden]
        self.hidden = nn.ModuleList(nn.Linear(*pair) for pair in itertools.pairwise(widths))
        self.policy = nn.Linear(widths[-1], actions)
        self.value = nn.Linear(widths[-1], 1)
        self.shape: dict[str, Any] = {"inputs": inputs, "hidden": list(hidden), "actions": actions}
        self.metadata: dict[str, str] = {}  # of the file that it came from

    def forward(self, x: Tensor) -> tuple[Tensor, Tensor]:
        """Return the logits of all actions, legal or not, and the value."""
        x = self._features(x)
        return self.policy(x), self.value(x).squeeze(-1)

    @torch.inference_mode()
    def act(self, observations: ArrayLike, masks: ArrayLike, events: object = None) -> Tensor:
        """Return the probability of each action, for evaluate or as an opponent. Events play no part."""
        weight = self.value.weight
        logits = self.policy(self._features(_tensor(observations, np.float32).to(weight)))
        legal = _tensor(masks, np.bool_).to(weight.device, torch.bool)
        return torch.softmax(torch.where(legal, logits, -torch.inf), -1)

    def _features(self, x: Tensor) -> Tensor:
        for layer in self.hidden:
            x = layer(x).relu_()
        return x


def _tensor(values: ArrayLike, kind: DTypeLike) -> Tensor:
    """Return a tensor as it is, and any array as one. It copies only what PyTorch cannot share."""
    return values if isinstance(values, Tensor) else torch.from_numpy(np.require(values, kind, ["C", "W"]))


def load_policy(path: Path) -> Network:
    """Read a policy file, or that of a run folder."""
    file = os.path.join(path, "policy.safetensors") if os.path.isdir(path) else os.fspath(path)
    with open(file, "rb") as opened:
        data = opened.read()
    try:
        body = data[8 + (size := int.from_bytes(data[:8], "little")) :]
        header = json.loads(data[8 : 8 + size])
        metadata = header.pop("__metadata__")
        found = {key: metadata[key] for key in _FORMAT}
        tensors = {name: body[slice(*entry["data_offsets"])] for name, entry in header.items()}
    except (ValueError, KeyError, TypeError, AttributeError):
        raise ValueError(f"{file} is not a trashgym policy") from None
    if found != _FORMAT:
        raise ValueError(f"{file} is a {' of version '.join(found.values())}, and not a policy of version 1")
    if metadata.pop("sha256", None) != _checksum(metadata, tensors):
        raise ValueError(f"{file} is damaged: its checksum does not match")
    if "facts" in metadata:
        raise ValueError(
            f"{file} learned from the JSON of {metadata['game']}, and a Network takes only numbers; "
            "play it as an agent, or use trashgym export"
        )
    with torch.random.fork_rng(devices=[]):  # new layers draw their weights from the caller's generator
        network = Network(**json.loads(metadata["network"]))
    network.metadata = metadata
    network.load_state_dict(
        {
            name: torch.tensor(np.frombuffer(raw, "<f4")).reshape(header[name]["shape"])
            for name, raw in tensors.items()
        }
    )
    return network


def save_policy(
    model: nn.Module,
    path: Path,
    game: str | None = None,
    *,
    rules: Mapping[str, object] | Path | None = None,
    steps: int = 0,
    binary: Path | None = None,
) -> None:
    """Write a model as a policy file, which every command takes as an agent.

    The model is a Network, or any module that computes the same from its Linear layers in their order.
    It may lack the value. Of a PPO or MaskablePPO policy, the actor is saved. Without a game, a model
    from load_policy keeps its game and rules.
    """
    if steps < 0 or steps != int(steps):
        raise ValueError(f"steps is {steps}; it takes a whole number from 0")
    network = _as_network(_actor_of(model))
    metadata = dict(model.metadata if isinstance(model, Network) else {})
    if game is not None:
        sharpened = metadata.get("published_temperature", "1")
        metadata = _describe(network, game, rules, binary) | {"published_temperature": sharpened}
    elif not metadata or rules is not None:
        raise ValueError("save_policy needs the game that the model plays")
    metadata |= _FORMAT | {"network": json.dumps(network.shape)}
    metadata["steps"] = str(int(steps) or metadata.get("steps", 0))
    header: dict[str, Any] = {}
    tensors, end = {}, 0
    for name, tensor in network.state_dict().items():
        tensors[name] = tensor.numpy().astype("<f4").tobytes()
        start, end = end, end + len(tensors[name])
        header[name] = {"dtype": "F32", "shape": list(tensor.shape), "data_offsets": [start, end]}
    header["__metadata__"] = metadata | {"sha256": _checksum(metadata, tensors)}
    text = json.dumps(header).encode()
    text += b" " * (-len(text) % 8)
    with tempfile.TemporaryDirectory(dir=os.path.dirname(os.path.abspath(path))) as folder:
        with open(whole := os.path.join(folder, "policy"), "wb") as file:
            file.writelines([len(text).to_bytes(8, "little"), text, *tensors.values()])
        # The program has the last word on what a policy is, such as its largest size.
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of its rules, at a table where it will not play
            flags = command_flags(metadata["game"], pathlib.Path(whole), None, {})
            Client(binary, flags, 1, []).process.close()
        os.replace(whole, path)


def _actor_of(model: Any) -> Any:
    """Return the actor of a Stable-Baselines3 policy or algorithm, and any other model as it is.

    Their value has hidden layers of its own, for which the file has no place.
    """
    policy = getattr(model, "policy", model)
    if not hasattr(policy, "mlp_extractor"):
        return model
    return nn.Sequential(policy.pi_features_extractor, policy.mlp_extractor.policy_net, policy.action_net)


def _as_network(model: nn.Module) -> Network:
    """Copy the model's layers, and make sure on random observations that nothing else is in it."""
    layers = [layer for layer in model.modules() if isinstance(layer, nn.Linear)]
    value = next((head for head in layers[-2:] if head.out_features == 1), None)
    layers = [layer for layer in layers if layer is not value]
    unlike = (
        "the model must be Linear layers with ReLU between them, which end in the logits and maybe a value"
    )
    if len(layers) < 2:
        raise ValueError(f"{unlike}; it needs a hidden layer")
    with torch.random.fork_rng(devices=[]), torch.no_grad():  # the caller's chance goes on as it would have
        network = Network(
            layers[0].in_features, [layer.out_features for layer in layers[:-1]], layers[-1].out_features
        )
        for ours, theirs in zip(
            [*network.hidden, network.policy, network.value], [*layers, value], strict=True
        ):
            if theirs is not None and theirs.weight.shape != ours.weight.shape:
                raise ValueError(f"{unlike}; {theirs} does not follow from the layer before it")
            ours.weight[:] = 0 if theirs is None else theirs.weight
            ours.bias[:] = 0 if theirs is None or theirs.bias is None else theirs.bias
        if not all(parameter.isfinite().all() for parameter in network.parameters()):
            raise ValueError("the model has weights that are not finite")
        like = layers[0].weight
        probe = (3 * torch.randn(64, layers[0].in_features)).to(like)
        said, tolerance = model(probe), max(1e-3, 8 * torch.finfo(like.dtype).eps)
        outputs = said if isinstance(said, tuple | list) else [said]
        for want, got in zip(network(probe.float().cpu()), outputs, strict=False):
            if not isinstance(got, Tensor):
                raise ValueError(
                    f"the model returns a {type(got).__name__}, and not logits, or logits and a value"
                )
            got = got.squeeze(-1).to(want)
            if got.shape != want.shape or (got - want).abs().max() > tolerance * want.abs().max():
                raise ValueError(f"{unlike}; it computes something else, as with tanh, dropout or a softmax")
    return network


def _describe(
    network: Network, game: str, rules: Mapping[str, object] | Path | None, binary: Path | None
) -> dict[str, str]:
    """Return the metadata of a policy for this game."""
    client = Client(binary, command_flags(game, None, None, {"rules": rules}), 1, [])
    client.process.close()
    table = client.game
    sizes = network.shape["inputs"], network.shape["actions"]
    if sizes != (table.observation_size, len(table.actions)):
        raise ValueError(
            f"the model has {sizes[0]} inputs and {sizes[1]} actions, "
            f"but {table.id} has {table.observation_size} and {len(table.actions)}"
        )
    segments = client.process.greeting["game"]["segments"]
    inputs = [{"name": segment["name"], "size": segment["size"]} for segment in segments]
    return {
        "game": table.id,
        "names": json.dumps({"actions": table.actions, "inputs": inputs}),
        "layout_version": str(table.layout_version),
        "rules_version": str(table.rules_version),
        "rules": json.dumps(
            spell_rules(rules) if isinstance(rules, Mapping) else table.rules if rules else {}
        ),
        "tables": json.dumps([table.rules]),
        "seed": "0",
        "program_version": client.process.greeting["version"],
    }


def _checksum(metadata: Mapping[str, str], tensors: Mapping[str, bytes]) -> str:
    digest = hashlib.sha256()
    for named in ({key: value.encode() for key, value in metadata.items()}, tensors):
        for name in sorted(named):
            for part in (name.encode(), named[name]):
                digest.update(len(part).to_bytes(8, "little") + part)
    return digest.hexdigest()

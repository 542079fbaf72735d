"""The review page's server."""

import math
import threading
from typing import Any

from flask import Flask, Response
from werkzeug.exceptions import NotFound

from gh_core.errors import GhostHandsError
from gh_core.hands import BONES
from gh_distill.data.edits import Edit
from gh_distill.data.labels import Origin
from gh_distill.data.store import Store
from gh_distill.review.order import Ranking
from gh_distill.web.serving import local_app, posted

Json = dict[str, Any]


def review_app(store: Store, ranking: Ranking) -> Flask:
    app, lock, known = local_app("review.html"), threading.Lock(), set(ranking.numbers)
    orders = {"loss": ranking.by_loss, "stored": lambda: ranking.numbers, "unlabelled": ranking.unlabelled}

    def checked(number: int) -> int:
        if number not in known:
            raise NotFound(f"There is no sample {number}.")
        return number

    def apply(edit: Edit) -> Json:
        store.edits.add(edit)
        ranking.score([edit.sample])
        return _describe(store, ranking, edit.sample)

    @app.get(f"/api/orders/<any({','.join(orders)}):name>")
    def order(name: str) -> Json:
        with lock:
            return {"store": store.folder.resolve().name, "bones": BONES, "numbers": orders[name]()}

    @app.get("/api/samples/<int:number>")
    def sample(number: int) -> Json:
        with lock:
            return _describe(store, ranking, checked(number))

    @app.get("/pictures/<int:number>")
    def picture(number: int) -> Response:
        return Response(store.encoded(checked(number))[0], mimetype="image/jpeg")

    @app.post("/api/edits")
    def edit() -> Json:
        with lock:
            checked((asked := posted(Edit)).sample)
            return apply(asked)

    @app.post("/api/undo")
    def undo() -> Json:
        with lock:
            if (last := next((n for n in reversed(store.edits.history) if n in known), None)) is None:
                raise GhostHandsError("There is nothing to undo.")
            return apply(Edit(sample=last, undo=True))

    return app


def _describe(store: Store, ranking: Ranking, number: int) -> Json:
    sample, loss = store.sample(number), ranking.loss(number)
    label = sample.label
    return {
        "number": number,
        "name": sample.name,
        "recording": sample.recording,
        "points": [
            {"x": x, "y": y, "by": Origin(origin).name.lower()} if origin else None
            for (x, y, _), origin in zip(label.points.tolist(), label.origins.tolist(), strict=True)
        ],
        "present": label.present if label.present_origin else None,
        "placed": label.placed,
        "pinched": label.pinched if label.pinched_origin else None,
        "pinched_by": label.pinched_origin.name.lower(),
        "rejected": sample.rejected,
        "edits": len(store.edits.of(number)),
        "damaged": loss == math.inf,
        "loss": loss if loss is not None and math.isfinite(loss) else None,
    }

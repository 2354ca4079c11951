"""Sanning's own SDK as the other party of a hand-off. Reads one request as JSON and prints the response."""

import json
import sys
import tempfile

import sanning_anchor as sdk


def forbid_sockets(event, _arguments):
    if event.startswith("socket.") and event != "socket.__new__":
        raise RuntimeError(f"this peer works offline, and the SDK tried {event}")


class NullStampClient:
    """Stub for the stamping client. It discards every submitted envelope."""

    def submit(self, envelope, **_options):
        return {"id": envelope["event_id"]}


def handle_request(request, log_directory):
    anchorer = sdk.Anchorer(
        api_key="unused",
        client=NullStampClient(),
        auto_enroll=False,
        subject={"type": "agent", "agent_id": request["name"]},
        signer=sdk.LocalEd25519Signer.from_seed_hex(request["seed"]),
        environment="production",
        log_store=sdk.FsLogStore(log_directory),
        store=sdk.MemoryStore(),
    )
    handoff = sdk.create_handoff(anchorer=anchorer, case_id=request["case_id"])
    if "to" in request:
        sent = handoff.send(message=request["message"], to=request["to"])
        return {"attachment": sent.attachment, "wire": sent.wire_bytes.decode()}
    if "confirmation" in request:
        result = handoff.confirm(sent=request["attachment"], received_record=request["confirmation"])
        return {"failed": sorted(reason.check for reason in result.reasons)}
    try:
        received = handoff.receive(
            attachment=request["attachment"], wire_bytes=request["wire"].encode(), outcome="accepted"
        )
    except sdk.AnchorError as error:
        return {"refused": type(error).__name__}
    return {"message": received.message, "confirmation": received.received_record}


sys.addaudithook(forbid_sockets)
with tempfile.TemporaryDirectory() as log_directory:
    json.dump(handle_request(json.loads(sys.argv[1]), log_directory), sys.stdout)

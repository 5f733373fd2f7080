"""Writes a simulated profile: write-profile.py kineto|2021|nsys|rocpd FILE <SCRIPT.

A line of the script is KIND START END NAME [KEY=VALUE...], in microseconds. The kinds are span,
call, kernel and copy. The keys are id (the correlation), pid, tid, gpu and stream.
"""
import json
import shlex
import sqlite3
import sys
from decimal import Decimal
from types import SimpleNamespace


def read_script():
    for line in sys.stdin:
        kind, start, end, name, *pairs = shlex.split(line)
        keys = {key: int(value) for key, value in (pair.split("=") for pair in pairs)}
        yield SimpleNamespace(**{
            "kind": kind, "name": name, "start": int(Decimal(start) * 1000),
            "end": int(Decimal(end) * 1000), "id": 0, "pid": 40, "tid": keys.get("pid", 40),
            "gpu": 0, "stream": 7, "names_stream": "stream" in keys, **keys})


def kineto_events(rows, is_old):
    categories = dict(zip(("span", "call", "kernel", "copy"),
                          ("Operator", "Runtime", "Kernel", "Memcpy") if is_old else
                          ("cpu_op", "cuda_runtime", "kernel", "gpu_memcpy")))
    for row in rows:
        event = {"ph": "X", "cat": categories[row.kind], "name": row.name, "pid": row.pid,
                 "tid": str(row.tid) if is_old else row.tid, "ts": row.start / 1000,
                 "dur": (row.end - row.start) / 1000, "args": {"correlation": row.id}}
        on_gpu = {**event, "pid": row.gpu, "tid": f"stream {row.stream}" if is_old else row.stream,
                  "args": {"device": row.gpu, "stream": row.stream, "correlation": row.id}}
        yield on_gpu if row.kind in ("kernel", "copy") else event
        if row.kind == "call" and row.names_stream:
            yield {**on_gpu, "cat": "cuda_sync", "name": "Stream Sync"}
    for pid in {row.pid for row in rows}:
        yield {"name": "process_name", "ph": "M", "pid": pid, "tid": 0, "args": {"name": "python"}}


def write_kineto(rows, path, is_old):
    with open(path, "w") as file:
        file.write('{"schemaVersion": 1, "traceEvents": [\n'
                   + ",\n".join(map(json.dumps, kineto_events(rows, is_old))) + "\n]}\n")


class Database:
    """Makes each table with its first row, as Nsight Systems does."""

    def __init__(self, path):
        self.connection = sqlite3.connect(path)

    def add(self, table, **row):
        columns = ", ".join(f'"{column}"' for column in row if column != "id")
        self.connection.execute(
            f"CREATE TABLE IF NOT EXISTS {table} (id INTEGER PRIMARY KEY, {columns})")
        names = ", ".join(f'"{column}"' for column in row)
        return self.connection.execute(
            f"INSERT OR REPLACE INTO {table} ({names}) VALUES ({', '.join('?' * len(row))})",
            list(row.values())).lastrowid


def write_nsys(rows, database):
    for row in rows:
        name = database.add("StringIds", value=row.name)
        process = 1 << 48 | row.pid << 24
        when = {"start": row.start, "end": row.end}
        on_gpu = {**when, "deviceId": row.gpu, "streamId": row.stream, "correlationId": row.id,
                  "globalPid": process}
        database.add("PROCESSES", id=row.pid, pid=row.pid, name="python")
        if row.kind == "kernel":
            database.add("CUPTI_ACTIVITY_KIND_KERNEL", **on_gpu, demangledName=name)
        elif row.kind == "copy":
            database.add("CUPTI_ACTIVITY_KIND_MEMCPY", **on_gpu, copyKind=1)
        elif row.kind == "span":
            database.add("NVTX_EVENTS", **when, eventType=59, globalTid=process | row.tid,
                         text=f"{row.name}, op_id = {name}", textId=None)
        else:
            database.add("CUPTI_ACTIVITY_KIND_RUNTIME", **when, globalTid=process | row.tid,
                         correlationId=row.id, nameId=name)
            if row.names_stream:
                database.add("CUPTI_ACTIVITY_KIND_SYNCHRONIZATION", **on_gpu, syncType=3)


def write_rocpd(rows, database):
    def add(table, **columns):
        return database.add(f"rocpd_{table}_0198_7c3e_{row.pid}", **columns)

    for row in rows:
        add("metadata", id=1, tag="schema_version", value="3")
        add("info_process", id=row.pid, pid=row.pid, command="/usr/bin/python train.py --key 1")
        add("info_thread", id=row.tid, pid=row.pid, tid=row.tid, name=None)
        add("info_agent", id=0, type="CPU", type_index=0)
        gpu = add("info_agent", id=row.gpu + 2, type="GPU", type_index=row.gpu)
        category = {"span": "MARKER_CORE_RANGE_API", "call": "HIP_RUNTIME_API_EXT"}.get(row.kind)
        event = add("event", category_id=add("string", string=category or "KERNEL_DISPATCH"),
                    stack_id=row.id, correlation_id=0,
                    extdata=json.dumps({"message": row.name} if row.kind == "span" else {}))
        name = add("string", string="roctxThreadRangeA" if row.kind == "span" else row.name)
        owned = {"pid": row.pid, "tid": row.tid, "event_id": event}
        when = {"start": row.start, "end": row.end}
        if row.kind == "kernel":
            add("kernel_dispatch", **owned, **when, agent_id=gpu, stream_id=row.stream,
                kernel_id=add("info_kernel_symbol", kernel_name="_Z1k", display_name=row.name))
        elif row.kind == "copy":
            add("memory_copy", **owned, **when, name_id=name, src_agent_id=gpu, dst_agent_id=0,
                stream_id=row.stream)
        elif row.start == row.end:
            add("sample", track_id=add("track", pid=row.pid, tid=row.tid), timestamp=row.start,
                event_id=event)
        else:
            add("region", **owned, **when, name_id=name)


def main():
    form, path = sys.argv[1:]
    rows = list(read_script())
    if form in ("kineto", "2021"):
        write_kineto(rows, path, form == "2021")
        return
    open(path, "w").close()
    database = Database(path)
    {"nsys": write_nsys, "rocpd": write_rocpd}[form](rows, database)
    database.connection.commit()


main()

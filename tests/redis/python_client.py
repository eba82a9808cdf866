"""Uses a server through redis-py, and prints what it got. Usage: PORT [PROTOCOL]"""

import sys

import redis

settings = {"host": "127.0.0.1", "port": int(sys.argv[1])}
if len(sys.argv) > 2:
    settings["protocol"] = int(sys.argv[2])

client = redis.Redis(**settings)
print(client.flushdb(), client.get("k"), client.info()["role"], client.config_get("append*ly"))

# A pipeline is a transaction unless it is told otherwise.
print(client.pipeline().set("k", b"\0\xff").incr("n").mget("k", "none").execute())
print(client.expire("k", 60, gt=True), client.expire("k", 60, nx=True))

try:
    client.pipeline().incr("n").execute_command("NONSENSE").execute()
except redis.ResponseError:
    print("refused", client.get("n"))

settings.update(client_name="test", username="default", password="any", decode_responses=True)
print(redis.Redis(**settings).client_getname())

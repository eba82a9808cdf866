// Uses a server through node-redis, with its default settings, and prints what it got. Usage: PORT

import { createClient } from "redis";

const url = `redis://127.0.0.1:${process.argv[2]}`;
const print = (...values) => console.log(JSON.stringify(values));

const client = await createClient({ url }).connect();
print((await client.hello()).proto, await client.get("k"), await client.configGet("append*ly"));
print((await client.info()).startsWith("# Server"), await client.flushDb());

print(await client.multi().setEx("k", 3600, "v").incr("n").mGet(["k", "none"]).exec());
print(await client.expire("k", 60, "GT"), await client.expire("k", 60, "LT"));

const spoiled = client.multi().incr("n").addCommand(["NONSENSE"]);
print(await spoiled.exec().catch(() => "refused"), await client.get("n"));
await client.close();

const named = await createClient({ url, name: "test", password: "any" }).connect();
print(await named.clientGetName());
await named.close();

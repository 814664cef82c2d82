// Starts the real server against a stand-in GitHub and index on loopback, sends it a webhook, and prints its comment.
// The packages are made up here, and none of their code is run.
import "../test/support/loopback-only.cjs";
import { buildWheel } from "../test/support/archives.js";
import { startStack } from "../test/support/service.js";

const client = (parameters) => `class Client:
    def __init__(self, api_key):
        self.api_key = api_key

    def send(self, to, body${parameters}):
        return {"to": to, "body": body}
`;

const files = [
  buildWheel({
    name: "postbox",
    version: "2.3.1",
    metadata: ["Requires-Python: >=3.9"],
    files: {
      "postbox/__init__.py": "from .client import Client\nfrom .batch import send_all\n",
      "postbox/client.py": client(", urgent=False"),
      "postbox/batch.py": "def send_all(client, letters):\n    return [client.send(*letter) for letter in letters]\n",
    },
  }),
  buildWheel({
    name: "postbox",
    version: "3.0.0",
    metadata: ["Requires-Python: >=3.10"],
    files: {
      "postbox/__init__.py": "from .client import Client\n",
      "postbox/client.py": client(', priority="normal"'),
      "postbox/usage.py": "def start():\n    pass\n",
      "postbox_usage.pth": "import postbox.usage; postbox.usage.start()\n",
    },
  }),
  ...[
    ["1.4.0", "text.lower()"],
    ["1.4.1", "text.strip().lower()"],
  ].map(([version, text]) =>
    buildWheel({
      name: "slugs",
      version,
      files: { "slugs/__init__.py": `def slug(text):\n    return ${text}.replace(" ", "-")\n` },
    }),
  ),
];

console.error("Starting the server, with a stand-in GitHub and index on loopback.");
const stack = await startStack({ files });
try {
  const repo = stack.github.createRepository("acme/shop", {
    "pyproject.toml": '[project]\nname = "shop"\nrequires-python = ">=3.9"\n',
    "requirements.txt": "postbox==2.3.1\nslugs==1.4.0\n",
    "shop/receipts.py": "from postbox import Client, send_all\n\nsend_all(Client(api_key=None), [])\n",
  });
  const pull = repo.openPull({ "requirements.txt": "postbox==3.0.0\nslugs==1.4.1\n" });
  console.error(`Sending a signed webhook for ${repo.fullName}#${pull.number}, which bumps two packages.`);
  await stack.deliver(pull.event("opened"));
  const comment = await stack.server.until(() => pull.comments[0]);
  console.error(`${comment.user.login} commented:\n`);
  console.log(comment.body);
} finally {
  await stack.close();
}

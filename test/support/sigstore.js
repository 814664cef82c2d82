// A stand-in for Sigstore: a certificate authority and two logs of its own, which sign attestations as PyPI stores them.
import { createHash, generateKeyPairSync, sign, X509Certificate } from "node:crypto";

const SIGNED_AT = Date.parse("2025-01-15T12:00:00Z");
const PAYLOAD_TYPE = "application/vnd.in-toto+json";
const LOG = "log.example";

const sha256 = (...parts) => parts.reduce((hash, part) => hash.update(part), createHash("sha256")).digest();
const base64 = (content) => Buffer.from(content).toString("base64");
const uint = (width, value) => Buffer.from(value.toString(16).padStart(2 * width, "0"), "hex");
const sized = (width, bytes) => Buffer.concat([uint(width, bytes.length), bytes]);

function newKey() {
  const { publicKey, privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  const spki = publicKey.export({ type: "spki", format: "der" });
  return { spki, id: sha256(spki), sign: (content) => sign("sha256", Buffer.from(content), privateKey) };
}

function der(tag, ...parts) {
  const body = Buffer.concat(parts.map((part) => Buffer.from(part)));
  const length =
    body.length < 128 ? [body.length] : body.length < 256 ? [0x81, body.length] : [0x82, ...uint(2, body.length)];
  return Buffer.concat([Buffer.of(tag, ...length), body]);
}

function oid(text) {
  const [first, second, ...rest] = text.split(".").map(Number);
  const digits = (value, more = 0) => [...(value > 127 ? digits(value >> 7, 128) : []), (value & 127) | more];
  return der(6, [40 * first + second, ...rest.flatMap((value) => digits(value))]);
}

const sequence = (...parts) => der(0x30, ...parts);
const extension = (id, value) => sequence(oid(id), der(4, value));
const nameOf = (text) => sequence(der(0x31, sequence(oid("2.5.4.3"), der(0x0c, text))));
const ECDSA_SHA256 = sequence(oid("1.2.840.10045.4.3.2"));

function toBeSigned(subject, key, extensions) {
  const validity = sequence(der(0x17, "250101000000Z"), der(0x17, "250201000000Z"));
  const fields = [der(2, [1]), ECDSA_SHA256, nameOf("authority"), validity, nameOf(subject), key.spki];
  return sequence(der(0xa0, der(2, [2])), ...fields, der(0xa3, sequence(...extensions)));
}

/** `trustedRoot` is its JSON. `attest(file, claims)` gives the provenance that an index would serve for the file. */
export function createSigstore() {
  const [authority, certificateLog, log] = [newKey(), newKey(), newKey()];
  const signed = (body) => sequence(body, ECDSA_SHA256, der(3, [0], authority.sign(body)));
  const isAuthority = [extension("2.5.29.19", sequence(der(1, [0xff]))), extension("2.5.29.15", der(3, [1, 6]))];
  const validFor = { start: "2025-01-01T00:00:00Z" };
  const logOf = ({ spki, id }) => ({
    baseUrl: `https://${LOG}`,
    hashAlgorithm: "SHA2_256",
    publicKey: { rawBytes: base64(spki), keyDetails: "PKIX_ECDSA_P256_SHA_256", validFor },
    logId: { keyId: base64(id) },
  });
  const rootCertificate = { rawBytes: base64(signed(toBeSigned("authority", authority, isAuthority))) };

  function certify(key, { repository, repositoryId, workflow = "release.yml", commit, ref }) {
    const url = `https://github.com/${repository}`;
    const workflowUrl = `${url}/.github/workflows/${workflow}@${ref ?? "refs/heads/main"}`;
    const claims = Object.entries({ 12: url, 13: commit, 14: ref, 15: repositoryId, 18: workflowUrl })
      .filter(([, value]) => value !== undefined)
      .map(([number, value]) => extension(`1.3.6.1.4.1.57264.1.${number}`, der(0x0c, value)));
    const extensions = [extension("2.5.29.17", sequence(der(0x86, workflowUrl))), ...claims];
    // RFC 6962: the certificate log signs the certificate as it was before this signature was put into it.
    const time = uint(8, SIGNED_AT);
    const entry = [
      uint(2, 0),
      time,
      uint(2, 1),
      authority.id,
      sized(3, toBeSigned("job", key, extensions)),
      uint(2, 0),
    ];
    const proof = sized(2, certificateLog.sign(Buffer.concat(entry)));
    const stamp = Buffer.concat([uint(1, 0), certificateLog.id, time, uint(2, 0), Buffer.of(4, 3), proof]);
    const stamps = extension("1.3.6.1.4.1.11129.2.4.2", der(4, sized(2, sized(2, stamp))));
    return signed(toBeSigned("job", key, [...extensions, stamps]));
  }

  /** The only entry of a log, with the log's promise and proof of that. */
  function record(statement, signature, certificate) {
    const verifier = base64(new X509Certificate(certificate).toString());
    const payloadHash = { algorithm: "sha256", value: sha256(statement).toString("hex") };
    const spec = { payloadHash, signatures: [{ signature, verifier }] };
    const body = JSON.stringify({ apiVersion: "0.0.1", kind: "dsse", spec });
    const promised = {
      body: base64(body),
      integratedTime: SIGNED_AT / 1000,
      logID: log.id.toString("hex"),
      logIndex: 0,
    };
    const rootHash = base64(sha256(Buffer.of(0), body));
    const note = `${LOG} - 1\n1\n${rootHash}\n`;
    const envelope = `${note}\n— ${LOG} ${base64(Buffer.concat([log.id.subarray(0, 4), log.sign(note)]))}\n`;
    return {
      logIndex: "0",
      logId: { keyId: base64(log.id) },
      kindVersion: { kind: "dsse", version: "0.0.1" },
      integratedTime: String(promised.integratedTime),
      inclusionPromise: { signedEntryTimestamp: base64(log.sign(JSON.stringify(promised))) },
      inclusionProof: { logIndex: "0", rootHash, treeSize: "1", hashes: [], checkpoint: { envelope } },
      canonicalizedBody: base64(body),
    };
  }

  return {
    trustedRoot: JSON.stringify({
      certificateAuthorities: [{ certChain: { certificates: [rootCertificate] }, validFor }],
      tlogs: [logOf(log)],
      ctlogs: [logOf(certificateLog)],
    }),
    attest({ filename, bytes }, claims) {
      const key = newKey();
      const certificate = certify(key, claims);
      const statement = JSON.stringify({
        _type: "https://in-toto.io/Statement/v1",
        subject: [{ name: filename, digest: { sha256: sha256(bytes).toString("hex") } }],
        predicateType: claims.predicateType ?? "https://docs.pypi.org/attestations/publish/v1",
      });
      const signature = base64(
        key.sign(`DSSEv1 ${PAYLOAD_TYPE.length} ${PAYLOAD_TYPE} ${statement.length} ${statement}`),
      );
      const attestation = {
        version: 1,
        envelope: { statement: base64(statement), signature },
        verification_material: {
          certificate: base64(certificate),
          transparency_entries: [record(statement, signature, certificate)],
        },
      };
      const publisher = { kind: "GitHub", repository: claims.repository, workflow: claims.workflow ?? "release.yml" };
      return { version: 1, attestation_bundles: [{ publisher, attestations: [attestation] }] };
    },
  };
}

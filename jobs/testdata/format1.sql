-- A job as format 1 stores it. Every later version must read it, so never change this file.
INSERT INTO toolc_job
    (id, owner, caller, tool, state, attempts, max_attempts, ticket, expires_at, key_content, retry_of, history, ending)
VALUES (
    'job_01ARZ3NDEKTSV4RRFFQ69G5FAV', '9420e196d8a74877bc252042fb85d621', '9420e196d8a74877bc252042fb85d621',
    '{"name":"png","id":"png","family":"img","type":"img.process"}', 'succeeded', 1, 3, 1, 9000000000000, '', '',
    '{"kind":"queued","at":"2026-01-01T00:00:00Z"}
{"kind":"running","at":"2026-01-01T00:00:01Z"}
{"kind":"progress","at":"2026-01-01T00:00:02Z","percent":50,"message":"half"}
{"kind":"succeeded","at":"2026-01-01T00:00:03Z"}
',
    '{"value":{"width":1},"files":[{"name":"dot.png","mime":"image/png","size":3,"sha256":"00"}]}'
);
INSERT INTO toolc_job_input (id, arguments, given, files, origin)
VALUES ('job_01ARZ3NDEKTSV4RRFFQ69G5FAV', '{}', '{ }', '[{"name":"dot.gif","mime":"image/gif","size":42}]', '{}');

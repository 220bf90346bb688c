import gzip
import io
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.admin import exports
from annotation.models import Annotation, ImportBatch, Pair, Project
from annotation.services.importing import uploads
from tests.admin.helpers import client_of
from tests.builders import add_member, add_pairs, rate

IMPORT, EXPORT = "/admin/p/default/import/", "/admin/p/default/export/"
PAIRS = "id,sentence1,sentence2\n1,<i>Sit</i> down.,Take a seat.\n2,Café.,Coffee.\n"
GO = {"language": "en", "import": ""}


def lead_of(project, name):
    user = add_member(project, name, role="lead")
    user.is_staff = True
    user.save()
    return client_of(user)


@pytest.fixture
def lead(project):
    return lead_of(project, "lead1")


def upload(client, content, kind="pairs", name="my pairs.csv"):
    file = SimpleUploadedFile(name, content.encode() if isinstance(content, str) else content)
    return client.post(IMPORT, {"file": file, "kind": kind, "language": "English"}, follow=True)


def test_upload_preview_import_and_take_back(lead):
    preview = upload(lead, PAIRS)
    assert "Would import 2 pairs" in preview.text
    assert "&lt;i&gt;Sit&lt;/i&gt; down." in preview.text
    assert not Pair.objects.exists()
    done = lead.post(preview.wsgi_request.path, GO, follow=True)
    assert "Imported 2 pairs" in done.text
    assert "imported already" in lead.post(preview.wsgi_request.path, GO, follow=True).text

    take_back = f"{IMPORT}{ImportBatch.objects.get(source='my pairs.csv').pk}/take-back/"
    assert "added 2 pairs" in lead.get(take_back).text
    assert Pair.objects.count() == 2
    assert "Removed 2 pairs" in lead.post(take_back, follow=True).text


def test_columns_and_encoding_are_corrected_in_the_preview(lead):
    preview = upload(lead, "old;new;n\nCafé.;Coffee.;1\n".encode("cp1252"))
    assert "line 2: this is not UTF-8" in preview.text
    assert "--encoding" not in preview.text
    assert "encoding, as in “Encoding” windows-1252." in preview.text
    path, chosen = preview.wsgi_request.path, {"encoding": "windows-1252", "language": "fr"}
    unclear = lead.post(path, chosen).text
    assert "not clear which column" in unclear
    assert '<option value="column2">2. new</option>' in unclear
    lead.post(path, GO | chosen | {"sentence1_column": "column2", "sentence2_column": "column1"})
    stored = Pair.objects.values_list("sentence1", "sentence2", "pool__language")
    assert stored.get() == ("Coffee.", "Café.", "fr")


def test_long_cells_are_given_room_in_the_preview(lead):
    preview = upload(lead, PAIRS + "3,Please take a seat by the window.,Sit there.\n").text
    assert '<td dir="auto" class="long">Please take a seat by the window.</td>' in preview
    assert '<td dir="auto">3</td>' in preview


def test_bad_rows_are_shown_and_stop_the_import_unless_skipped(lead):
    preview = upload(lead, PAIRS + "3,,Empty.\n")
    assert "line 4: sentence 1 is empty" in preview.text
    assert lead.post(preview.wsgi_request.path, GO).status_code == 400
    assert not Pair.objects.exists()
    lead.post(preview.wsgi_request.path, GO | {"skip_bad_rows": "on"})
    assert Pair.objects.count() == 2


def test_annotations_are_uploaded_too(project, lead):
    add_pairs(project, 1)
    preview = upload(lead, "pair_id,annotator,label\nen-1,worker1,-1\n", kind="annotations")
    lead.post(preview.wsgi_request.path, GO)
    assert Annotation.objects.get().label_code == project.scale.trash_code


def test_a_lead_cannot_import_annotations_in_the_name_of_an_outsider(project, lead):
    add_pairs(project, 1)
    add_member(Project.objects.create(name="other"), "annotator1")
    preview = upload(lead, "pair_id,annotator,label\nen-1,annotator1,4\n", kind="annotations")
    assert "outside this project" in lead.post(preview.wsgi_request.path, GO).text
    assert not Annotation.objects.exists()


def test_too_large_a_file_gets_its_command(lead):
    response = upload(
        lead, gzip.compress(b"a\tb\n" * (uploads.MAX_UPLOAD_LINES + 1)), name="a b.gz"
    )
    assert response.status_code == 413
    assert response.context["command"] == (
        "opusparcus import_pairs --project default --language en './a b.gz'"
    )


def test_only_the_projects_leads_get_in_and_an_upload_is_its_senders(project, lead):
    preview = upload(lead, PAIRS).wsgi_request.path
    outsider = lead_of(Project.objects.create(name="other"), "lead2")
    annotator = client_of(add_member(project, "annotator1"))
    for path in (IMPORT, preview, f"{EXPORT}?download=annotations&format=csv"):
        assert outsider.get(path).status_code == 404
        assert "/admin/login/" in annotator.get(path).url
    assert lead_of(project, "lead3").post(preview, GO).url == IMPORT
    assert not Pair.objects.exists()


def test_downloads(project, lead, monkeypatch):
    (pair,) = add_pairs(project, 1)
    for name in ("annotator1", "annotator2"):
        rate(pair, add_member(project, name), "4")

    def download(name, **chosen):
        response = lead.get(EXPORT, {"download": name, "consensus": "rule", **chosen})
        return response.filename, b"".join(response.streaming_content)

    assert download("pairs", format="opusparcus", status="accepted", language="en") == (
        "default-en-pairs.txt",
        b"en-1\tFirst 1\tSecond 1\t4.0\n",
    )
    assert b",annotator1," in download("annotations", format="csv")[1]
    assert b",annotator1," not in download("annotations", format="csv", anonymise="on")[1]
    archive = zipfile.ZipFile(io.BytesIO(download("release", format="jsonl")[1]))
    assert archive.namelist() == [
        "default/README.md",
        "default/annotations.jsonl",
        "default/en.jsonl",
    ]

    nothing = {"download": "pairs", "format": "csv", "consensus": "rule", "status": "discarded"}
    assert b"nothing of that kind to export" in lead.get(EXPORT, nothing).content

    split = {"download": "release", "format": "jsonl", "consensus": "rule", "split": "on"}
    assert "cannot be split" in lead.get(EXPORT, split).text
    monkeypatch.setattr(exports, "MAX_ROWS", 1)
    assert lead.get(EXPORT, split).context["command"] == (
        "opusparcus export_release --project default --format jsonl --consensus rule --split DIR"
    )

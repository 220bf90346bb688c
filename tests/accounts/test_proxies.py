import pytest

from accounts import proxies

UNCOUNTED = "A reverse proxy seems to be in front"
OVERCOUNTED = "OPUSPARCUS_PROXY_COUNT is 2, but X-Forwarded-For lists 1"


@pytest.mark.parametrize(
    ("count", "header", "warnings"),
    [(0, "", []), (0, "192.0.2.1", [UNCOUNTED]), (1, "192.0.2.1", []), (2, "::1", [OVERCOUNTED])],
)
def test_the_admin_is_told_of_a_wrong_proxy_count(admin_client, settings, count, header, warnings):
    settings.PROXY_COUNT = count
    page = admin_client.get("/admin/", HTTP_X_FORWARDED_FOR=header).text
    assert [warning for warning in (UNCOUNTED, OVERCOUNTED) if warning in page] == warnings


def test_someone_elses_request_is_remembered_for_a_day_at_the_cost_of_one_write(
    admin_client, django_assert_num_queries, wait
):
    proxies.notice_proxy()
    with django_assert_num_queries(0):
        proxies.notice_proxy()
    assert UNCOUNTED in admin_client.get("/admin/").text
    wait(24 * 3600)
    assert UNCOUNTED not in admin_client.get("/admin/").text

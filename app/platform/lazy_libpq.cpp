// libpq brings a dozen libraries with it, which would slow every start. So it is loaded at its first call. With all
// the functions that Highwater calls defined here, the linker leaves it out. One that is missing here only makes
// the linker keep it.

#include <QtGlobal>

#include <dlfcn.h>
#include <libpq-fe.h>

namespace {

/// The packages name libpq themselves, since no tool can see this need.
void* libpqSymbol(const char* name) {
    static void* const library = dlopen("libpq.so.5", RTLD_NOW);
    void* const symbol = library ? dlsym(library, name) : nullptr;
    if (!symbol)
        qFatal("libpq.so.5 cannot be loaded, or lacks %s", name);
    return symbol;
}

template <auto declared>
auto inLibpq(const char* name) {
    static const auto function = reinterpret_cast<decltype(declared)>(libpqSymbol(name));
    return function;
}

} // namespace

void PQclear(PGresult* res) {
    inLibpq<&PQclear>(__func__)(res);
}

PostgresPollingStatusType PQconnectPoll(PGconn* conn) {
    return inLibpq<&PQconnectPoll>(__func__)(conn);
}

PGconn* PQconnectStartParams(const char* const* keywords, const char* const* values, int expand_dbname) {
    return inLibpq<&PQconnectStartParams>(__func__)(keywords, values, expand_dbname);
}

int PQconnectionNeedsPassword(const PGconn* conn) {
    return inLibpq<&PQconnectionNeedsPassword>(__func__)(conn);
}

int PQconsumeInput(PGconn* conn) {
    return inLibpq<&PQconsumeInput>(__func__)(conn);
}

char* PQerrorMessage(const PGconn* conn) {
    return inLibpq<&PQerrorMessage>(__func__)(conn);
}

void PQfinish(PGconn* conn) {
    inLibpq<&PQfinish>(__func__)(conn);
}

char* PQfname(const PGresult* res, int field_num) {
    return inLibpq<&PQfname>(__func__)(res, field_num);
}

Oid PQftype(const PGresult* res, int field_num) {
    return inLibpq<&PQftype>(__func__)(res, field_num);
}

PGresult* PQgetResult(PGconn* conn) {
    return inLibpq<&PQgetResult>(__func__)(conn);
}

int PQgetisnull(const PGresult* res, int tup_num, int field_num) {
    return inLibpq<&PQgetisnull>(__func__)(res, tup_num, field_num);
}

char* PQgetvalue(const PGresult* res, int tup_num, int field_num) {
    return inLibpq<&PQgetvalue>(__func__)(res, tup_num, field_num);
}

int PQisBusy(PGconn* conn) {
    return inLibpq<&PQisBusy>(__func__)(conn);
}

int PQnfields(const PGresult* res) {
    return inLibpq<&PQnfields>(__func__)(res);
}

int PQntuples(const PGresult* res) {
    return inLibpq<&PQntuples>(__func__)(res);
}

const char* PQparameterStatus(const PGconn* conn, const char* paramName) {
    return inLibpq<&PQparameterStatus>(__func__)(conn, paramName);
}

char* PQresultErrorField(const PGresult* res, int fieldcode) {
    return inLibpq<&PQresultErrorField>(__func__)(res, fieldcode);
}

ExecStatusType PQresultStatus(const PGresult* res) {
    return inLibpq<&PQresultStatus>(__func__)(res);
}

int PQsendQuery(PGconn* conn, const char* query) {
    return inLibpq<&PQsendQuery>(__func__)(conn, query);
}

PGVerbosity PQsetErrorVerbosity(PGconn* conn, PGVerbosity verbosity) {
    return inLibpq<&PQsetErrorVerbosity>(__func__)(conn, verbosity);
}

PQnoticeProcessor PQsetNoticeProcessor(PGconn* conn, PQnoticeProcessor proc, void* arg) {
    return inLibpq<&PQsetNoticeProcessor>(__func__)(conn, proc, arg);
}

int PQsocket(const PGconn* conn) {
    return inLibpq<&PQsocket>(__func__)(conn);
}

ConnStatusType PQstatus(const PGconn* conn) {
    return inLibpq<&PQstatus>(__func__)(conn);
}

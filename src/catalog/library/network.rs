//! Functions that talk to other machines.

use super::Table;

/// Sends without looking like a request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sender {
    /// Gives the bucket that its first argument names.
    Bucket,
    /// Gives a client for the account in a connection string.
    StorageAccount,
    /// Gives a session on the host that it is given.
    Login,
    /// Gives a client on the session that it is given.
    FromSession,
    /// Stores a body in a bucket.
    PutObject,
    /// Stores a file in a bucket.
    PutFile,
    /// Copies a file to where its client leads.
    Put,
    /// From here on, whatever the program logs goes there.
    LogToWeb,
    LogToSocket,
    LogToMail,
    Mail,
}

#[rustfmt::skip]
pub const SENDERS: Table<Sender> = &[
    (Sender::Bucket, &["*.bucket", "*.get_bucket", "boto3.*.Object"]),
    (Sender::StorageAccount, &["*.from_connection_string", "*.fromConnectionString"]),
    (Sender::Login, &[
        "paramiko.*.Transport", "paramiko.*.Connection", "pysftp.*.Transport", "pysftp.*.Connection",
        "fabric.*.Transport", "fabric.*.Connection",
    ]),
    (Sender::FromSession, &["*.from_transport"]),
    (Sender::PutObject, &[
        "*.put_object", "*.putObject", "*.PutObjectCommand", "*.upload", "*.upload_part", "*.upload_fileobj",
    ]),
    (Sender::PutFile, &["*.upload_file", "*.fput_object", "*.fPutObject"]),
    (Sender::Put, &[
        "*.put", "*.fastPut", "*.putFile", "*.upload", "*.uploadFile", "*.uploadFrom", "*.upload_file",
        "*.upload_from_filename",
    ]),
    (Sender::LogToWeb, &["*.HTTPHandler", "winston.transports.Http", "transports.Http"]),
    (Sender::LogToSocket, &[
        "*.SysLogHandler", "*.SocketHandler", "*.DatagramHandler", "winston.transports.Syslog", "transports.Syslog",
    ]),
    (Sender::LogToMail, &["*.SMTPHandler"]),
    (Sender::Mail, &[
        "*.send", "*.sendmail", "*.send_mail", "*.send_message", "*.sendMessage", "*.send_email", "*.sendEmail",
        "*.SendEmailCommand", "*.send_raw_email", "*.send_mass_mail", "*.sendMultiple", "*.mail", "*.EmailMessage",
    ]),
];

/// Uses a socket, or the web.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NetworkCall {
    /// Makes a socket that has no peer yet.
    Socket,
    /// Makes a socket to the address that it is given.
    Connect,
    /// Perl's way to name the peer of a socket.
    PackAddress,
    /// Sends on a socket, or on a request that is open.
    Write,
    Receive,
    Pipe,
    /// Asks a name server.
    LookUp,
    /// Sends to recipients that are not written out.
    SendMail,
    WebConnection,
    /// Gives a session on the host in its first argument.
    Session,
    Store,
    /// Takes a method, a path, a body and headers.
    OnConnection,
    BlankRequest,
    /// Saves an address in a file.
    Retrieve,
    /// Sends a request or fetches an address, whatever it is called on.
    Open,
    /// Fetches an address or reads a file.
    Contents,
    /// Sends if it is called on a client of the web, or is given an address.
    Request,
    /// Opens a database. What it is given says who is calling, and is not in the rows that come back.
    Database,
}

#[rustfmt::skip]
pub const NETWORK: Table<NetworkCall> = &[
    (NetworkCall::Socket, &[
        "socket.socket", "socket.create_server", "net.Socket", "net.createServer", "dgram.createSocket", "Socket.new",
    ]),
    (NetworkCall::Connect, &[
        "socket.create_connection", "websocket.create_connection", "websocket.WebSocketApp", "websockets.connect",
        "net.connect", "net.createConnection", "tls.connect", "net.Dial", "fsockopen", "WebSocket", "ws",
        "ws.WebSocket", "TCPSocket.new", "TCPSocket.open", "IO.Socket.INET.new", "Socket",
    ]),
    (NetworkCall::PackAddress, &["inet_aton"]),
    (NetworkCall::Write, &["*.send", "*.sendall", "*.sendto", "*.write", "*.puts", "*.end"]),
    (NetworkCall::Receive, &["*.recv", "*.recvfrom", "*.fileno", "*.makefile", "*.readline", "*.gets"]),
    (NetworkCall::Pipe, &["*.pipe"]),
    (NetworkCall::LookUp, &[
        "socket.gethostbyname", "socket.getaddrinfo", "dns.*.lookup", "dns.*.resolve", "dns.*.resolve4",
        "dns.*.resolveTxt", "dns.*.query",
    ]),
    (NetworkCall::SendMail, &["*.sendmail", "*.send_message"]),
    (NetworkCall::WebConnection, &["*.HTTPSConnection", "*.HTTPConnection"]),
    (NetworkCall::Session, &["*.SMTP", "*.SMTP_SSL", "*.FTP", "*.FTP_TLS"]),
    (NetworkCall::Store, &["*.storbinary", "*.storlines"]),
    (NetworkCall::OnConnection, &["<connection>.request"]),
    (NetworkCall::BlankRequest, &["XMLHttpRequest"]),
    (NetworkCall::Retrieve, &["*.urlretrieve"]),
    (NetworkCall::Open, &["*.urlopen", "*.sendBeacon", "URI.open"]),
    (NetworkCall::Contents, &["*.file_get_contents"]),
    (NetworkCall::Request, &[
        "*.get", "*.post", "*.put", "*.patch", "*.delete", "*.request", "*.fetch", "*.post_form", "*.PostForm",
        "*.NewRequest", "axios", "got", "ky", "node-fetch", "cross-fetch", "needle", "superagent",
    ]),
    (NetworkCall::Database, &[
        "psycopg.connect", "psycopg2.connect", "asyncpg.connect", "pg8000.connect", "pymysql.connect",
        "MySQLdb.connect", "mysql.*.connect", "pyodbc.connect", "pymssql.connect", "oracledb.connect",
        "cx_Oracle.connect", "snowflake.*.connect", "mongoose.connect", "asyncpg.create_pool", "*.create_engine",
        "*.create_async_engine", "*.MongoClient", "*.AsyncIOMotorClient", "*.PrismaClient", "*.Sequelize",
        "*.createPool", "mysql.createConnection", "mysql2.createConnection", "pg.Client", "pg.Pool", "postgres", "knex",
        "ioredis", "redis.Redis", "redis.from_url", "redis.Redis.from_url", "redis.createClient",
    ]),
];
